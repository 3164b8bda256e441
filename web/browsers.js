// The browsers that are installed. Where Chromium is not, Playwright takes its own.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const folders = (process.env.PATH ?? "").split(delimiter);
const installed = (...names) =>
  names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));

// The shell has no window to build, so its pages open sooner.
export const chromium =
  process.env.CHROMIUM ??
  installed("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");
export const firefox = process.env.FIREFOX ?? installed("firefox-esr");
