// The calls that the page makes while a visitor steps through the first example. Their arguments have the page's
// shapes, as an absent field and an undefined one take different code. `tests/starter.spec.ts` holds them to that.

import { readFileSync } from "node:fs";

const SCREEN = { x: 0, y: 0, width: 1200, height: 900 };
const LINES = 100;
const SETTINGS = {
  phi: false,
  compact: false,
  veiled: false,
  selection: undefined,
  lens: undefined,
  function: undefined,
};

const example = (name) => readFileSync(new URL(`../examples/${name}`, import.meta.url), "utf8");

export function visit(engine) {
  const [first] = JSON.parse(example("manifest.json"));
  const source = example(first.file);
  const pipeline = engine.parsePipeline(first.pipeline).map((stage, id) => ({ ...stage, id }));
  const show = { analyses: false, remarks: false, function: undefined };
  const view = { phi: false, compact: false, panels: first.panels, picked: [] };
  engine.catalog();
  engine.pipelineText(pipeline);

  const session = engine.Session.open(source, undefined, pipeline, undefined, () => {});
  const { steps } = session.outline();
  session.timeline(show);
  session.stepOfRank(show, 1);
  session.namesAt(1, "");
  for (let step = 0; step <= steps; step++) {
    const at = { ...SETTINGS, step, show };
    const name = session.stepName(step);
    session.frame(at);
    session.listing(at, 0, LINES);
    session.sourceMarks(at, 1, LINES);
    session.cfg(at, SCREEN);
    session.tree(at, SCREEN);
    session.vetoOf(step);
    session.run(step);
    if (name) session.findStep(name);
    engine.decodeLink(engine.encodeLink({ source, pipeline, step: name, show, view }));
  }
  session.free();
}
