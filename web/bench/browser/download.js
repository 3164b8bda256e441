// What a first visit fetches until the page is complete and idle, and what follows the first key or click.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { printHead, printRow } from "../tables.js";

export async function download(context) {
  const fetched = new Set();
  context.on("request", (request) => fetched.add(new URL(request.url()).pathname));
  const page = await context.newPage();
  await page.goto("dist/index.html");
  await page.getByText("Same output").waitFor();
  await report("All that the first screen downloads");
  await page.keyboard.press("ArrowRight");
  await report("Fetched after the first key or click");

  async function report(title) {
    await page.waitForTimeout(1000);
    const files = [...fetched].map((path) => [
      path.replace(/.*\/|-[\w-]{8}(?=\.)/g, ""),
      gzipSync(readFileSync(new URL(`../..${path}`, import.meta.url)), { level: 9 }).length,
    ]);
    fetched.clear();
    files.sort((a, b) => b[1] - a[1]);
    files.push(["**Total**", files.reduce((sum, [, bytes]) => sum + bytes, 0)]);
    printHead(title, ["File", "kB, gzipped"]);
    for (const [name, bytes] of files) printRow([name, (bytes / 1000).toFixed(1)]);
  }
}
