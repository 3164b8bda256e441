import { defineConfig, type Plugin } from "vite";
import { subsetFonts } from "./subsetFonts.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  // The editor's error marks and an exported picture are `data:` images.
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Only in the built page: the development server injects styles. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY } },
  ],
};

export default defineConfig({
  base: "./",
  plugins: [subsetFonts(), contentSecurityPolicy],
  // The reference is read from `docs/`.
  server: { fs: { allow: [".", "../docs"] } },
  worker: { format: "es" },
  // For older browsers `light-dark()` is rewritten into a form that follows only the system's theme.
  build: {
    target: "es2023",
    cssTarget: ["chrome123", "firefox128", "safari17.5"],
    chunkSizeWarningLimit: 600,
    // The policy allows no `data:` fonts.
    assetsInlineLimit: 0,
  },
});
