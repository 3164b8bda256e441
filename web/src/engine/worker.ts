// The worker's side: the engine's bindings, unchanged, behind Comlink.

import { expose, proxy } from "comlink";
import init, * as wasm from "../../pkg/passwalk";

const engine = {
  load: async (compiled: WebAssembly.Module): Promise<void> =>
    void (await init({ module_or_path: compiled })),
  catalog: wasm.catalog,
  parsePipeline: wasm.parsePipeline,
  pipelineText: wasm.pipelineText,
  formatOfFile: wasm.formatOfFile,
  encodeLink: wasm.encodeLink,
  decodeLink: wasm.decodeLink,
  encodeFile: wasm.encodeFile,
  decodeFile: wasm.decodeFile,
  readLesson: wasm.readLesson,
  open: (...input: Parameters<typeof wasm.Session.open>) => proxy(wasm.Session.open(...input)),
};

export type Engine = typeof engine;

expose(engine);
