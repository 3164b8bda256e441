// The engine's code, compiled once for all workers. A first visit begins on the starter, a third of the whole in size,
// which traps where it lacks a function. `starter/build.js` makes it.

import wholeUrl from "../../pkg/passwalk_bg.wasm?url";
import starterUrl from "../../pkg/starter.wasm?url";

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** No new worker gets the starter. A link may need any part. */
export let isOutgrown = location.hash !== "";

export function outgrow(): void {
  isOutgrown = true;
}

export function engineModule(): Promise<WebAssembly.Module> {
  return compile(isOutgrown ? wholeUrl : starterUrl);
}

/** So that the whole engine is there before it is needed. */
export function fetchWholeOnFirstUse(): void {
  const fetchWhole = () => compile(wholeUrl).then(outgrow, () => "It is tried again when it is needed.");
  for (const use of ["pointerdown", "keydown"])
    addEventListener(use, fetchWhole, { once: true, capture: true });
}

function compile(url: string): Promise<WebAssembly.Module> {
  // Streaming would need the host to know the media type.
  const module =
    compiled.get(url) ??
    fetch(url)
      .then((response) => response.arrayBuffer())
      .then(WebAssembly.compile)
      .catch(() => {
        compiled.delete(url);
        throw new Error("The engine could not be loaded.");
      });
  compiled.set(url, module);
  return module;
}
