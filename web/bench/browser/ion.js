// A picture of a CFG as iongraph takes it: with loop depths, and one block for each loop's back edges.

export function ionPass({ nodes, edges }) {
  const blocks = [];
  let instructions = 0;

  function addBlock(lines, attributes) {
    const id = blocks.length;
    const instruction = ({ text }) => {
      const id = ++instructions;
      return { ptr: id, id, opcode: text, attributes: [], inputs: [], uses: [], memInputs: [], type: "None" };
    };
    const joins = { predecessors: [], successors: [], loopDepth: 0 };
    blocks.push({ ptr: id + 1, id, attributes, instructions: lines.map(instruction), ...joins });
    return blocks[id];
  }

  function link(from, to) {
    from.successors.push(to.id);
    to.predecessors.push(from.id);
  }

  const named = new Map(nodes.map(({ block, lines }) => [block, addBlock(lines, [])]));
  const latches = new Map();
  for (const { ends, back } of edges) {
    const [from, to] = ends.map((name) => named.get(name));
    if (back && !latches.has(to)) {
      to.attributes.push("loopheader");
      latches.set(to, addBlock([], ["backedge"]));
      link(latches.get(to), to);
    }
    link(from, back ? latches.get(to) : to);
  }
  for (const [header, latch] of latches) {
    const body = new Set([header, latch]);
    for (const block of body) {
      block.loopDepth++;
      if (block !== header) for (const id of block.predecessors) body.add(blocks[id]);
    }
  }
  return { name: "", mir: { blocks }, lir: { blocks: [] } };
}
