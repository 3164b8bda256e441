// The interpreter beside another one for Bril, on the benchmarks that run longest.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { initSync, Session } from "../pkg/passwalk.js";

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
  return times.sort((a, b) => a - b)[RUNS >> 1];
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

function row({ path, executed, source, output }, judge) {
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
  return `| ${basename(path, ".bril")} | ${figures.map((figure) => figure.toFixed(1)).join(" | ")} |`;
}

console.log("### Interpreter\n");
if (corpus && judgeSource) {
  const judge = join(BUILT, "tmp/bril_judge");
  mkdirSync(join(BUILT, "tmp"), { recursive: true });
  execFileSync("rustc", ["-O", "--edition=2021", judgeSource, "-o", judge]);
  initSync({ module: readFileSync(new URL("../pkg/passwalk_bg.wasm", import.meta.url)) });
  console.log(
    "| Benchmark | Millions executed | Peer, ms | Native, ms | Times as fast | Wasm, ms | Of native |",
  );
  console.log("|---|--:|--:|--:|--:|--:|--:|");
  for (const benchmark of longBenchmarks()) console.log(row(benchmark, judge));
} else {
  console.log("Skipped: it needs PASSWALK_BRIL_CORPUS, and the peer's source file in PASSWALK_BRIL_JUDGE.");
}
