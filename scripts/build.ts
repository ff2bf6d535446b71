// What Wrangler runs before it serves or deploys: puts the right build where wrangler.toml looks.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { build, MODULE } from "./lib/build.ts";

const isForCloudflare = ["deploy", "versions upload"].includes(process.env.WRANGLER_COMMAND ?? "");
const folder = build(isForCloudflare ? "release" : "local");
for (const file of [MODULE, "index.js"]) cpSync(join(folder, file), join("build", "worker", file));
