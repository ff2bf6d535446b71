// Every check, quickest first. Name some of the steps to run only those.

import { build } from "./lib/build.ts";
import { fail, run } from "./lib/process.ts";
import { ensureLinters, ensureRust, WASM } from "./lib/toolchain.ts";

const STEPS: Record<string, () => void> = {
  lint() {
    ensureLinters();
    run("cargo", ["fmt", "--check"]);
    run("biome", ["check", "--error-on-warnings"]);
    run("cargo", ["clippy", "--quiet", "--locked", "--all-targets", "--", "-D", "warnings"]);
    run("cargo", ["clippy", "--quiet", "--locked", "--lib", "--target", WASM, "--", "-D", "warnings"]);
  },
  types() {
    // The entry point is checked against the declarations that the build makes.
    build("local");
    for (const project of [".", "src"]) run("tsc", ["--project", project]);
  },
  native() {
    run("cargo", ["test", "--quiet", "--locked"]);
  },
  e2e() {
    build("local");
    run("node", [
      "--test",
      "--test-concurrency=2",
      "--test-timeout=300000",
      "--test-reporter=spec",
      "tests/e2e/*.test.js",
    ]);
  },
};

const named = process.argv.slice(2);
ensureRust();
for (const name of named.length > 0 ? named : Object.keys(STEPS)) {
  console.error(`\n== ${name}`);
  (STEPS[name] ?? fail(`The steps are ${Object.keys(STEPS).join(", ")}.`))();
}
