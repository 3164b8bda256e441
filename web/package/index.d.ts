/// <reference lib="dom" />
/// <reference lib="esnext.disposable" />

export * from "./passwalk.js";
