// How time and memory grow in wasm, through the calls that the page makes. It prints Markdown for
// docs/performance.md. The argument is the folder of programs that the native bench writes.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { freshEngine, processorTime } from "./measure.js";
import { figure, median, printRow } from "./tables.js";

const FEWEST_RUNS = 5;
// Quick work is repeated for this long, which lets V8 optimise it and steadies its median.
const PATIENCE_MS = 150;
const SCREEN = { x: 0, y: 0, width: 1200, height: 900 };
const SHOW = { remarks: false, analyses: false };

/** The median processor time of `work`, after a warm-up. `prepare` runs before it, and is not counted. */
function measure({ work, prepare }) {
  const sample = (fewest) => {
    const times = [];
    for (const end = performance.now() + PATIENCE_MS; times.length < fewest || performance.now() < end; ) {
      prepare?.();
      times.push(processorTime(work));
    }
    return times;
  };
  sample(1);
  return median(sample(FEWEST_RUNS));
}

/** Each row takes a function that opens the program with a pipeline, and gives what to measure. */
const ROWS = {
  parse: (open) => ({ work: () => open("") }),
  "parse and trace `default`": (open) => ({ work: () => open("default") }),
  "seek, end to start": (open) => {
    const session = open("default");
    const { steps } = session.outline();
    return { prepare: () => seek(session, steps), work: () => seek(session, 0) };
  },
  "seek, 10 random steps": (open) => {
    const session = open("default");
    const { steps } = session.outline();
    const places = [0.71, 0.08, 0.43, 0.95, 0.62, 0.17, 0.29, 0.86, 0.54, 0.35];
    return { work: () => places.map((place) => seek(session, Math.floor(place * steps))) };
  },
  "print and lay out one CFG": (open) => {
    const session = open("");
    // The session keeps its last views, so two take turns.
    const views = [at(0), { ...at(0), phi: true }];
    return { prepare: () => views.reverse(), work: () => session.cfg(views[0], SCREEN) };
  },
  "views of one step": (open) => {
    const session = open("default");
    const middle = session.timeline(SHOW).count >> 1;
    const views = [middle, middle + 1].map((rank) => at(session.stepOfRank(SHOW, rank)));
    return { prepare: () => views.reverse(), work: () => draw(session, views[0]) };
  },
};

function at(step) {
  return { step, show: SHOW, phi: false, compact: false };
}

/** No call only seeks. This one does the least besides: it looks for a source line. */
function seek(session, step) {
  return session.blockAt(step, 3);
}

function draw(session, view) {
  return [
    session.frame(view),
    session.listing(view, 0, 60),
    session.cfg(view, SCREEN),
    session.tree(view, SCREEN),
  ];
}

const growth = (figures) => figures.slice(1).map((next, index) => (next / figures[index]).toFixed(1));
const read = (file) => readFileSync(join(process.argv[2], file), "utf8");

for (const { title, format, sizes, files } of JSON.parse(read("index.json"))) {
  console.log(`### Wasm: ${title}\n`);
  printRow(["Work", ...sizes.map((size) => `${size / 1000}k, ms`), "Time grows", "Peak, MB", "Peak grows"]);
  console.log(`|---|${"--:|".repeat(sizes.length + 3)}`);
  for (const [name, row] of Object.entries(ROWS)) {
    const [times, peaks] = [[], []];
    for (const text of files.map(read)) {
      const { engine, memory } = await freshEngine();
      const empty = memory.buffer.byteLength;
      const task = row((pipeline) => engine.Session.open(text, format, engine.parsePipeline(pipeline)));
      // After one run, as more would add the allocator's fragmentation.
      task.work()?.free?.();
      peaks.push((memory.buffer.byteLength - empty) / 1e6);
      times.push(measure(task));
    }
    printRow([
      name,
      ...times.map(figure),
      growth(times).join(", "),
      figure(peaks.at(-1)),
      growth(peaks).join(", "),
    ]);
  }
  console.log();
}
