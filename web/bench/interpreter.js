// The interpreter beside another one for Bril, on the benchmarks that run longest.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { freshEngine } from "./measure.js";
import { figure, median, printHead, printRow } from "./tables.js";

const { PASSWALK_BRIL_CORPUS: corpus, PASSWALK_BRIL_JUDGE: judgeSource } = process.env;
const BUILT = process.env.CARGO_TARGET_DIR ?? "target";
/** Below this many instructions, a process spends its time on starting. */
const LONG = 2_000_000;
const RUNS = 7;

function medianMs(work) {
  work();
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return median(times);
}

function longBenchmarks() {
  const folder = join(corpus, "benchmarks");
  const read = (file, extension) => readFileSync(join(folder, file.replace(/prof$/, extension)), "utf8");
  return readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".prof"))
    .map((file) => ({
      path: join(folder, file.replace(/prof$/, "bril")),
      executed: Number(read(file, "prof").match(/\d+/)),
      source: read(file, "bril"),
      output: read(file, "out"),
    }))
    .filter(({ executed }) => executed >= LONG)
    .sort((a, b) => b.executed - a.executed);
}

function row({ path, executed, source, output }, judge, { Session }) {
  const words = source.match(/ARGS:(.*)/)?.[1].match(/\S+/g) ?? [];
  const checked = (run) =>
    medianMs(() => {
      if (run() !== output) throw new Error(`${path} printed the wrong output`);
    });
  const command = (program, ...start) =>
    checked(() => spawnSync(program, [...start, path, ...words], { encoding: "utf8" }).stdout);
  const peer = command(judge);
  const native = command(join(BUILT, "release/passwalk"), "run");
  const wasm = checked(() => {
    const session = Session.open(source, "bril", []);
    const { now } = session.run(0);
    session.free();
    return now.output;
  });
  const figures = [executed / 1e6, peer, native, peer / native, wasm, wasm / native];
  return [basename(path, ".bril"), ...figures.map(figure)];
}

if (corpus && judgeSource) {
  const judge = join(BUILT, "tmp/bril_judge");
  mkdirSync(join(BUILT, "tmp"), { recursive: true });
  execFileSync("rustc", ["-O", "--edition=2021", judgeSource, "-o", judge]);
  const { engine } = await freshEngine();
  printHead("Interpreter", [
    "Benchmark",
    "Millions executed",
    "Peer, ms",
    "Native, ms",
    "Times as fast",
    "Wasm, ms",
    "Over native",
  ]);
  for (const benchmark of longBenchmarks()) printRow(row(benchmark, judge, engine));
} else {
  console.log(
    "\nThe interpreter is left out: it needs PASSWALK_BRIL_CORPUS, and its peer's source in PASSWALK_BRIL_JUDGE.",
  );
}
