import { run } from "./lib/process.ts";

run("cargo", ["run", "--quiet", "--locked", "--bin", "schemas"]);
