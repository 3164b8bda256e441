// The browsers that are installed. Where Chromium is not, Playwright takes its own.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const folders = (process.env.PATH ?? "").split(delimiter);
const installed = (...names) =>
  names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));

export const chromium = process.env.CHROMIUM ?? installed("chromium", "chromium-browser", "google-chrome");
export const firefox = process.env.FIREFOX ?? installed("firefox-esr");
