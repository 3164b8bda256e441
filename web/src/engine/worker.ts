// The worker's side: the engine's bindings, unchanged, behind Comlink.

import { expose, proxy } from "comlink";
import init, * as wasm from "../../pkg/passwalk";

const engine = {
  load: async (module: WebAssembly.Module): Promise<void> => void (await init({ module_or_path: module })),
  catalog: wasm.catalog,
  parsePipeline: wasm.parsePipeline,
  pipelineText: wasm.pipelineText,
  formatOfFile: wasm.formatOfFile,
  encodeLink: wasm.encodeLink,
  decodeLink: wasm.decodeLink,
  encodeFile: wasm.encodeFile,
  decodeFile: wasm.decodeFile,
  readLesson: wasm.readLesson,
  open: (...input: Parameters<typeof wasm.Session.open>) => {
    const [source, format, pipeline, entry] = input;
    return proxy(wasm.Session.open(source, format, pipeline, entry, progressReporter()));
  },
};

export interface Progress {
  pass: string;
  rewrites: number;
}

/** Nested repeats can start a million passes, so after the first ones it reports only a sample. */
function progressReporter(): (pass: string, rewrites: number) => void {
  let started = 0;
  return (pass, rewrites) => {
    if (++started < 1000 || started % 997 === 0) postMessage({ progress: { pass, rewrites } });
  };
}

export type Engine = typeof engine;

expose(engine);
