// Runs in the browser. Each layout takes the same graph, and gives its times and the routes of its edges.

import { instance } from "/node_modules/@viz-js/viz/dist/viz.js";
import { Graph } from "/node_modules/iongraph-web/dist/index.js";
import init, * as engine from "/pkg/passwalk.js";
import { ionPass } from "./ion.js";

const EVERYTHING = { x: 0, y: 0, width: 2 ** 31 - 1, height: 2 ** 31 - 1 };
const NOTHING = { x: -1, y: -1, width: 0, height: 0 };
const POINTS_PER_INCH = 72;
const PATIENCE_MS = 1500;

/** Repeats `work` for a while to warm it up, and then as long again. Work that outlasts that is done once. */
async function repeat(work) {
  const round = async (fewest) => {
    const results = [];
    for (const end = performance.now() + PATIENCE_MS; results.length < fewest || performance.now() < end; )
      results.push(await work());
    return results;
  };
  const start = performance.now();
  const first = await round(1);
  return first.length === 1 && performance.now() - start > 4 * PATIENCE_MS ? first : round(3);
}

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

let session;
let at;
let picture;

async function open({ source, name }) {
  await init();
  session = engine.Session.open(source, "llvm", []);
  at = { step: 0, show: { analyses: false, remarks: false, function: name }, phi: false, compact: false };
  picture = session.cfg(at, EVERYTHING);
  return picture.nodes.length;
}

/** No call only lays out. This one also prints the function, and finds its dominators and loops. */
async function passwalk() {
  // The session keeps its last view, so two take turns.
  const views = [at, { ...at, phi: true }];
  const layout = await repeat(() => timed(() => session.cfg(views.reverse()[0], NOTHING)));
  return { layout, routes: picture.edges.map(({ points }) => points.map(({ x, y }) => [x, y])) };
}

let ionLayoutMs;
const { layout: ionLayout } = Graph.prototype;
Graph.prototype.layout = function () {
  const start = performance.now();
  const result = ionLayout.call(this);
  ionLayoutMs = performance.now() - start;
  return result;
};

async function iongraph() {
  const viewport = document.getElementById("viewport");
  const runs = await repeat(async () => {
    viewport.replaceChildren();
    await painted();
    const pass = ionPass(picture);
    const start = performance.now();
    new Graph(viewport, pass);
    const built = performance.now() - start;
    await painted();
    return { layout: ionLayoutMs, built, painted: performance.now() - start };
  });
  // A curve counts as the straight line between its ends.
  const ends = (path) => path.getAttribute("d").match(/[MLAC][^MLAC]*/g) ?? [];
  const routes = [...viewport.querySelectorAll("path[fill=none]")].map((path) =>
    ends(path).map((command) => command.trim().split(/[ ,]+/).slice(-2).map(Number)),
  );
  viewport.replaceChildren();
  const times = (name) => runs.map((run) => run[name]);
  return { layout: times("layout"), built: times("built"), painted: times("painted"), routes };
}

/** It is given empty boxes of the blocks' sizes, and gives only coordinates. */
async function graphviz() {
  const viz = await instance();
  const number = new Map(picture.nodes.map(({ block }, index) => [block, index]));
  const boxes = picture.nodes.map(
    ({ rect }, index) =>
      `${index} [width=${rect.width / POINTS_PER_INCH}, height=${rect.height / POINTS_PER_INCH}]`,
  );
  const arrows = picture.edges.map(({ ends }) => ends.map((block) => number.get(block)).join(" -> "));
  const dot = `digraph { node [shape=box, fixedsize=true, label=""]; ${[...boxes, ...arrows].join("; ")} }`;
  let plain;
  const layout = await repeat(() => timed(() => (plain = viz.renderString(dot, { format: "plain" }))));
  const routes = plain.match(/^edge .*/gm).map((line) => {
    const [count, ...inches] = line.split(" ").slice(3).map(Number);
    const point = (_, index) => inches.slice(2 * index, 2 * index + 2).map((inch) => inch * POINTS_PER_INCH);
    return flattened(Array.from({ length: count }, point));
  });
  return { layout, routes };
}

/** Points along a chain of cubic Bézier curves. */
function flattened(controls) {
  const points = [controls[0]];
  for (let first = 0; first + 3 < controls.length; first += 3) {
    for (const t of [0.25, 0.5, 0.75, 1]) {
      const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
      const mix = (axis) => weights.reduce((sum, weight, i) => sum + weight * controls[first + i][axis], 0);
      points.push([mix(0), mix(1)]);
    }
  }
  return points;
}

async function linkTo(pipeline, { source, name }) {
  await init();
  return engine.encodeLink({
    source,
    pipeline: engine.parsePipeline(pipeline),
    show: { analyses: false, remarks: false, function: name },
    view: { phi: false, compact: false, panels: [] },
  });
}

globalThis.lab = { open, passwalk, iongraph, graphviz, linkTo };
