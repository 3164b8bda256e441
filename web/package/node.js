// Node's `fetch` reads no files.

import { readFileSync } from "node:fs";
import { initSync } from "./passwalk.js";

initSync({ module: readFileSync(new URL("./passwalk_bg.wasm", import.meta.url)) });

export * from "./passwalk.js";
