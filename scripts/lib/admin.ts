// Runs the operator's verbs, which are in the same wasm module as the Worker.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { MODULE } from "./build.ts";

export type Admin = (verb: string, options?: object) => Promise<string>;

/** `folder` is a build, and `env` holds `DB` and the variables that the Worker would have. */
export async function loadAdmin(folder: string, env: object): Promise<Admin> {
  const rust = await import(pathToFileURL(join(folder, "daybook.js")).href);
  rust.initSync({ module: readFileSync(join(folder, MODULE)) });
  return (verb, options = {}) => rust.admin(env, verb, JSON.stringify(options));
}
