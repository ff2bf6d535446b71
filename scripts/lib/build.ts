// Rust to a Worker: cargo, wasm-bindgen, then one bundle beside the module.

import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { run } from "./process.ts";
import { ensureRust, WASM, wasmBindgen } from "./toolchain.ts";

/** `local` is quick to rebuild; `release` is what is deployed and benchmarked. */
export type Profile = "local" | "release";

/** The tests of deploying ask for `local`, to spare a long build. */
export const DEPLOYED: Profile = process.env.BUILD_PROFILE === "local" ? "local" : "release";

export const MODULE = "daybook_bg.wasm";

/** Brings the build up to date, and returns its folder. */
export function build(profile: Profile): string {
  ensureRust();
  const folder = resolve("build", profile);
  const compiled = join(process.env.CARGO_TARGET_DIR ?? "target", WASM, profile, "daybook.wasm");
  const isFirst = !existsSync(compiled);
  if (isFirst) console.error("Compiling Daybook. The first time takes a few minutes…");
  const library = ["--lib", "--crate-type", "cdylib", "--target", WASM];
  run("cargo", ["rustc", "--locked", ...library, "--profile", profile, ...(isFirst ? [] : ["--quiet"])]);

  const stamp = join(folder, "compiled-at");
  const compiledAt = String(statSync(compiled).mtimeMs);
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== compiledAt) {
    const small = profile === "release" ? ["--remove-name-section", "--remove-producers-section"] : [];
    const flags = ["--target", "web", "--omit-default-module-path", "--experimental-reset-state-function"];
    run(wasmBindgen(), [compiled, "--out-dir", folder, ...flags, ...small]);
    writeFileSync(stamp, compiledAt);
  }
  const [bundle] = buildSync({
    entryPoints: ["src/cloudflare/entry.ts"],
    outfile: join(folder, "index.js"),
    alias: { "daybook-wasm": join(folder, "daybook.js") },
    external: ["cloudflare:workers", `./${MODULE}`],
    bundle: true,
    format: "esm",
    write: false,
  }).outputFiles;
  // Another process may be reading it, so it is left alone unless it differs.
  if (!existsSync(bundle.path) || readFileSync(bundle.path, "utf8") !== bundle.text)
    writeFileSync(bundle.path, bundle.text);
  return folder;
}
