#!/usr/bin/env node
// Answers as Wrangler would for a Cloudflare account that is a folder. D1's commands run on a local database there.

import { spawnSync } from "node:child_process";
import { appendFileSync, constants, copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const args = process.argv.slice(2);
const file = (name) => join(process.env.STAND_IN_ACCOUNT, name);
appendFileSync(file("calls"), `${JSON.stringify(args)}\n`);

if (!existsSync(file("signed-in"))) process.exit(1);
if (args.includes("not-in-this-account.example")) process.exit(1);
if (args[0] === "deploy") {
  const report = { type: "deploy", targets: ["https://daybook.someone.workers.dev", "schedule: 17 * * * *"] };
  writeFileSync(
    process.env.WRANGLER_OUTPUT_FILE_PATH,
    `{"type":"wrangler-session"}\n${JSON.stringify(report)}\n`,
  );
  if (args.includes("--config")) copyFileSync(args.at(-1), file("config.json"));
} else if (args[0] === "r2") {
  const code = existsSync(file("r2")) ? readFileSync(file("r2"), "utf8") : "10042";
  if (code) console.error(`A request to the Cloudflare API failed. [code: ${code}]`);
  else writeFileSync(file("r2"), "10004");
  process.exit(code ? 1 : 0);
} else if (args[0] === "secret" && args[1] === "list") {
  console.log(JSON.stringify(existsSync(file("secret")) ? [{ name: "SEALING_KEY" }] : []));
} else if (args[0] === "secret") {
  copyFileSync(args[2], file("secret"), constants.COPYFILE_EXCL);
} else if (args[1] === "list") {
  console.log(JSON.stringify(existsSync(file("daybook")) ? [{ name: "daybook" }] : []));
} else if (args[1] === "create") {
  writeFileSync(file(args[2]), "", { flag: "wx" });
} else if (args[0] === "d1") {
  if (!existsSync(file("daybook")) || args.pop() !== "--remote") process.exit(1);
  process.exit(
    spawnSync("wrangler", [...args, "--local", "--persist-to", file("state")], { stdio: "inherit" }).status,
  );
}
