// The engine in wasm gives the same steps and results as the command line, which `cargo test` has built.

import { execFileSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "@playwright/test";
import manifest from "../examples/manifest.json" with { type: "json" };
import { formatOfFile, initSync, parsePipeline, Session } from "../pkg/passwalk.js";

const ROOT = resolve(import.meta.dirname, "../..");
const BINARY = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/passwalk");
const CORPUS = process.env.PASSWALK_BRIL_CORPUS;

test.slow();
test.beforeAll(() => void initSync({ module: readFileSync(`${ROOT}/web/pkg/passwalk_bg.wasm`) }));

function native(...words: string[]): string {
  try {
    return execFileSync(BINARY, words, { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
  } catch (error) {
    // A borrow error fails the command, after its steps.
    return (error as { stdout: string }).stdout;
  }
}

function expectSameTrace(file: string, pipeline: string): void {
  const session = Session.open(readFileSync(file, "utf8"), formatOfFile(file), parsePipeline(pipeline));
  const { steps, borrows } = session.outline();
  const told = session.tell(1, steps).map((step, index) => JSON.stringify({ step: index + 1, ...step }));
  const printed = native("trace", file, "-p", pipeline, "--json").split("\n").filter(Boolean);
  expect(told, `${file} under ${pipeline}`).toEqual(printed);
  if (!borrows?.errors.length)
    expect(session.text(steps, false), file).toBe(native("opt", file, "-p", pipeline));
  session.free();
}

test("the gallery has the same traces in wasm and natively", () => {
  for (const { file, pipeline } of manifest) {
    for (const passes of [pipeline, "max"]) expectSameTrace(`${ROOT}/web/examples/${file}`, passes);
  }
});

test("Bril's benchmarks have the same traces in wasm and natively", () => {
  test.skip(!CORPUS, "needs PASSWALK_BRIL_CORPUS");
  const files = globSync(resolve(ROOT, `${CORPUS}/benchmarks/**/*.bril`));
  expect(files).not.toHaveLength(0);
  for (const file of files) expectSameTrace(file, "max");
});
