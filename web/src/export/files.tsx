// The contents of each kind of file.

import { tools } from "../engine/thread";
import type { Format } from "../engine/types";
import { Drawing } from "../graph/Drawing";
import type { GraphSource } from "../graph/source";
import type { Drawn } from "../graph/viewport";
import { Heap } from "../lenses/Heap";
import { digits } from "../lib/numbers";
import type { Scene } from "../state/scene";
import { snapshot } from "../state/snapshot";
import { dotOfHeap, dotOfPicture } from "./dot";
import type { Exportable } from "./exportable";
import { type Image, imageOf } from "./image";

/** A window of this size asks the engine for the whole graph. */
const EVERYTHING = { x: 0, y: 0, width: 2 ** 31 - 1, height: 2 ** 31 - 1 };
const MOST_DRAWN_NODES = 1000;
const STEPS_AT_ONCE = 5000;
const FENCES: Partial<Record<Format, string>> = { ir: "pw", "bril-json": "json" };

async function whole(source: GraphSource, scene: Scene): Promise<Drawn> {
  const [extent, picture] = await scene.trace.session.ask((engine) =>
    Promise.all([source.extent(engine, scene), source.picture(engine, scene.at, EVERYTHING)]),
  );
  return { scene, extent, picture, window: EVERYTHING, detail: "lines" };
}

export async function graphDot(graph: Exportable, scene: Scene): Promise<string> {
  return "heap" in graph ? dotOfHeap(graph.heap) : dotOfPicture((await whole(graph.source, scene)).picture);
}

export async function graphImage(graph: Exportable, scene: Scene): Promise<Image> {
  if ("heap" in graph) return imageOf(<Heap {...graph.heap} />);
  const drawn = await whole(graph.source, scene);
  if (drawn.picture.nodes.length > MOST_DRAWN_NODES) {
    throw new Error(
      `An image can have ${digits(MOST_DRAWN_NODES)} blocks at most. Export DOT, or use \`passwalk opt --emit svg\`.`,
    );
  }
  return imageOf(
    <div class="canvas">
      {/* biome-ignore lint/a11y/noSvgWithoutTitle: it is never on screen. */}
      <svg viewBox={`0 0 ${drawn.extent.width} ${drawn.extent.height}`}>
        <Drawing drawn={drawn} source={graph.source} />
      </svg>
    </div>,
  );
}

/** An array of what `passwalk trace --json` prints. */
export async function traceJson({ trace: { session, outline } }: Scene): Promise<Blob> {
  const parts = ["["];
  for (let first = 1; first <= outline.steps; first += STEPS_AT_ONCE) {
    const steps = await session.ask((engine) => engine.tell(first, first + STEPS_AT_ONCE - 1));
    const rows = steps.map((told, index) => `\n${JSON.stringify({ step: first + index, ...told })}`);
    parts.push(first === 1 ? "" : ",", rows.join(","));
  }
  return new Blob([...parts, "\n]\n"]);
}

/** A lesson of one page, on the step in view. */
export async function lessonStart({ trace: { session, input, outline }, at }: Scene): Promise<string> {
  const { view, selection, arguments: given } = snapshot();
  const switches = { ...at.show, function: false, phi: at.phi, compact: at.compact };
  const side = view.panels.find((name) => name.startsWith("side:"));
  const panes = view.panels.filter((name) => /^(ir|cfg|side|run)$/.test(name));
  const settings = {
    pipeline: await tools.ask((engine) => engine.pipelineText(input.pipeline)),
    arguments: given,
    function: at.show.function,
    show: Object.entries(switches)
      .flatMap(([name, on]) => (on === true ? name : []))
      .join(" "),
    panes: panes.map((name) => (name === "side" ? side : name)).join(" "),
    step: await session.ask((engine) => engine.spellStep(at.step)),
    select: selection && `${selection.function} ${selection.block}`,
  };
  const lines = Object.entries(settings).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  const program = `\`\`\`${FENCES[outline.format] ?? outline.format}\n${input.source.trimEnd()}\n\`\`\``;
  const page = ["## First page", ...lines, "", "Say here what the reader should notice."].join("\n");
  return `${["passwalk lesson 1", "# My lesson", program, page].join("\n\n")}\n`;
}
