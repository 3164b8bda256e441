import { defineConfig, type Project } from "@playwright/test";
import { chromium, firefox } from "./browsers.js";

const PORT = Number(process.env.PASSWALK_TEST_PORT ?? 4179);
/** Every test runs under a sub-path, as the site does on most static hosts. */
const BASE = "/courses/compilers/";
const baseURL = `http://127.0.0.1:${PORT}${BASE}`;

const inChromium: Project = {
  name: "chromium",
  testIgnore: "firefox.spec.ts",
  use: { permissions: ["clipboard-read", "clipboard-write"], launchOptions: { executablePath: chromium } },
};
// Playwright is held at 1.64: later releases send a command that Firefox ESR does not know.
const inFirefox: Project = {
  name: "firefox",
  testMatch: "firefox.spec.ts",
  use: { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: firefox } },
};

export default defineConfig({
  testDir: "tests",
  workers: 2,
  fullyParallel: true,
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: { baseURL, viewport: { width: 1440, height: 900 } },
  projects: firefox ? [inChromium, inFirefox] : [inChromium],
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${BASE}`,
    url: baseURL,
  },
});
