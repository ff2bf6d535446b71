// The tools that npm does not bring, installed when first needed.

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fail, output, run } from "./process.ts";

export const WASM = "wasm32-unknown-unknown";

export function ensureRust(): void {
  const libraries = output("rustc", ["--print", "target-libdir", "--target", WASM]);
  if (libraries === undefined)
    fail("Daybook needs Rust. Get it from https://rustup.rs, then run this again.");
  if (existsSync(libraries)) return;
  console.error("Installing Rust's WebAssembly target…");
  run("rustup", ["target", "add", WASM]);
}

export function ensureLinters(): void {
  if (output("cargo", ["clippy", "--version"]) && output("cargo", ["fmt", "--version"])) return;
  run("rustup", ["component", "add", "clippy", "rustfmt"]);
}

/** The path of `wasm-bindgen`, which must be the very version of the crate that the module links. */
export function wasmBindgen(): string {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync("Cargo.lock", "utf8"))?.[1];
  const root = join(process.env.TOOL_CACHE ?? "target", `wasm-bindgen-${version}`);
  const program = join(root, "bin", "wasm-bindgen");
  if (!existsSync(program)) {
    console.error(`Installing wasm-bindgen ${version}. This takes a few minutes, once…`);
    const crate = ["wasm-bindgen-cli", "--version", `${version}`, "--bin", "wasm-bindgen"];
    run("cargo", ["install", "--quiet", "--debug", "--locked", ...crate, "--root", root]);
  }
  return program;
}

/** The path of `schemathesis`, which tests the REST API. */
export function schemathesis(): string {
  const version = "4.32.5";
  const root = join(process.env.TOOL_CACHE ?? "target", `schemathesis-${version}`);
  const program = resolve(root, "bin", "schemathesis");
  if (!existsSync(program)) {
    console.error(`Installing schemathesis ${version}…`);
    run("python3", ["-m", "venv", root]);
    run(join(root, "bin", "pip"), ["install", "--quiet", `schemathesis==${version}`]);
  }
  return program;
}
