// Generated from the Rust engine by wasm-pack.
export type * from "../../pkg/passwalk";
