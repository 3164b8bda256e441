// The built page and engine in Chromium, beside iongraph and Graphviz. It prints Markdown for docs/performance.md.
// The arguments choose among `download`, `layout` and `step`. The last two need clang and stb's headers.

import { fileURLToPath } from "node:url";
import { chromium as browsers } from "@playwright/test";
import { preview } from "vite";
import { chromium } from "../browsers.js";
import { download } from "./browser/download.js";
import { layout } from "./browser/layout.js";
import { step } from "./browser/step.js";

const PARTS = { download, layout, step };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((name) => name in PARTS)) throw new Error(`Choose among ${Object.keys(PARTS).join(", ")}.`);

// All of `web/` is served, for the peers' sake. An isolated page has a finer clock.
const server = await preview({
  configFile: false,
  logLevel: "error",
  root: fileURLToPath(new URL("..", import.meta.url)),
  build: { outDir: "." },
  preview: {
    host: "127.0.0.1",
    port: 0,
    headers: { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" },
  },
});
const browser = await browsers.launch({ executablePath: chromium });
try {
  for (const name of chosen) {
    const baseURL = server.resolvedUrls.local[0];
    const context = await browser.newContext({ baseURL, viewport: { width: 1440, height: 900 } });
    context.setDefaultTimeout(120_000);
    await PARTS[name](context);
    await context.close();
  }
} finally {
  await browser.close();
  await server.close();
}
