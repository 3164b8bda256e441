// For browsers and bundlers, which find the module's file through `import.meta.url`.

import init from "./passwalk.js";

await init();

export * from "./passwalk.js";
