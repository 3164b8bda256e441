// What the benchmarks in Node share.

import { readFileSync } from "node:fs";

const compiled = new WebAssembly.Module(readFileSync(new URL("../pkg/passwalk_bg.wasm", import.meta.url)));
let instances = 0;

/** Wasm memory never shrinks, so the size of a fresh instance's is the peak of what it has done. */
export async function freshEngine() {
  const engine = await import(`../pkg/passwalk.js?${instances++}`);
  return { engine, memory: engine.initSync({ module: compiled }).memory };
}

/** In ms. A session that `work` gives is freed afterwards. */
export function processorTime(work) {
  const start = process.cpuUsage();
  const session = work();
  const { user, system } = process.cpuUsage(start);
  session?.free?.();
  return (user + system) / 1000;
}
