// Writes pkg/starter.wasm: the engine with only the functions that a first visit calls. The others trap, and
// the page then changes to the whole engine.

import { readFileSync, writeFileSync } from "node:fs";
import * as engine from "../pkg/passwalk.js";
import { number, rewriteBodies } from "./bodies.js";
import { visit } from "./visit.js";

const [UNREACHABLE, END, STORE_BYTE, CONSTANT] = [0x00, 0x0b, 0x3a, 0x41];
const NO_LOCALS = [0];

const whole = readFileSync(new URL("../pkg/passwalk_bg.wasm", import.meta.url));

// Each function marks the byte at its own index. Those addresses are the far end of the stack, and so unused.
const marking = rewriteBodies(whole, (locals, code, index) => [
  locals,
  [CONSTANT, ...number(index), CONSTANT, 1, STORE_BYTE, 0, 0],
  code,
]);
const { memory } = engine.initSync({ module: marking });
visit(engine);

const wasCalled = new Uint8Array(memory.buffer);
const starter = rewriteBodies(whole, (locals, code, index) =>
  wasCalled[index] ? [locals, code] : [NO_LOCALS, [UNREACHABLE, END]],
);
writeFileSync(new URL("../pkg/starter.wasm", import.meta.url), starter);
