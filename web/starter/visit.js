// The calls that the page makes while a visitor steps through the first example.

import { readFileSync } from "node:fs";

const SCREEN = { x: 0, y: 0, width: 1200, height: 900 };
const LINES = 100;

const example = (name) => readFileSync(new URL(`../examples/${name}`, import.meta.url), "utf8");

export function visit(engine) {
  const [first] = JSON.parse(example("manifest.json"));
  const [source, pipeline] = [example(first.file), engine.parsePipeline(first.pipeline)];
  const show = { analyses: false, remarks: false };
  const view = { phi: false, compact: false, panels: first.panels, picked: [] };
  engine.catalog();
  engine.pipelineText(pipeline);

  const session = engine.Session.open(source, undefined, pipeline);
  const { steps } = session.outline();
  session.timeline(show);
  session.stepOfRank(show, 1);
  session.namesAt(1, "");
  for (let step = 0; step <= steps; step++) {
    const at = { step, show, phi: false, compact: false, veiled: false };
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
