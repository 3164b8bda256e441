import { defineConfig } from "vite";
import { subsetFonts } from "./subsetFonts.ts";

export default defineConfig({
  base: "./",
  plugins: [subsetFonts()],
  // The reference is read from `docs/`.
  server: { fs: { allow: [".", "../docs"] } },
  worker: { format: "es" },
  // For older browsers `light-dark()` is rewritten into a form that follows only the system's theme.
  build: {
    target: "es2023",
    cssTarget: ["chrome123", "firefox128", "safari17.5"],
    chunkSizeWarningLimit: 600,
  },
});
