// Generated from the Rust engine by wasm-bindgen.
export type * from "../../pkg/passwalk";
