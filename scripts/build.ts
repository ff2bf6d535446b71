// What Wrangler runs before it serves or deploys: puts the right build where wrangler.toml looks.

import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build, DEPLOYED, MODULE } from "./lib/build.ts";

const isForCloudflare = ["deploy", "versions upload"].includes(process.env.WRANGLER_COMMAND ?? "");
const folder = build(isForCloudflare ? DEPLOYED : "local");
for (const file of [MODULE, "index.js"]) {
  const [built, served] = [join(folder, file), join("build", "worker", file)];
  // Touching it would restart a server that is running.
  if (!existsSync(served) || !readFileSync(served).equals(readFileSync(built))) cpSync(built, served);
}
