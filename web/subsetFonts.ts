// A Vite plugin that cuts the fonts down to the letters that nearly every screen has. `styles/theme.css` falls
// back on the whole fonts for the others.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import subsetFont from "subset-font";
import type { Plugin } from "vite";

const FOLDER = new URL("node_modules/.fonts/", import.meta.url);
const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const LETTERS = `${ASCII}·…−›`;

export function subsetFonts(): Plugin {
  return {
    name: "subset-fonts",
    async config() {
      await mkdir(FOLDER, { recursive: true });
      for (const family of ["instrument-sans", "jetbrains-mono"]) {
        const file = `../@fontsource-variable/${family}/files/${family}-latin-wght-normal.woff2`;
        const subset = await subsetFont(await readFile(new URL(file, FOLDER)), LETTERS, {
          keepFeatures: ["kern", "tnum"],
          variationAxes: { wght: { min: 400, max: 700 } },
          noHinting: true,
        });
        await writeFile(new URL(`${family}.woff2`, FOLDER), subset);
      }
    },
  };
}
