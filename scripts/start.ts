// Builds, migrates and serves Daybook on this machine, and says how to connect.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { fillDemo } from "./demo/fill.ts";
import { loadAdmin } from "./lib/admin.ts";
import { build } from "./lib/build.ts";
import { binding, migrate, STATE } from "./lib/database.ts";
import { fail } from "./lib/process.ts";
import { ensureSecretFile } from "./lib/secret.ts";
import { asFlags, localPerson, localVariables, PORT } from "./lib/settings.ts";

const ADDRESS = "127.0.0.1";

async function ensurePortIsFree(): Promise<void> {
  const probe = createServer().listen(PORT, ADDRESS);
  await once(probe, "listening").catch(() =>
    fail(`Port ${PORT} is in use. Stop what is on it, or set PORT.`),
  );
  await once(probe.close(), "close");
}

async function untilHealthy(): Promise<void> {
  while (!(await fetch(`http://${ADDRESS}:${PORT}/healthz`).catch(() => undefined))?.ok)
    await setTimeout(100);
}

const { demo } = parseArgs({ options: { demo: { type: "boolean" } } }).values;
await ensurePortIsFree();
const vars = localVariables();
const admin = await loadAdmin(build("local"), { ...vars, DB: binding("local") });

let key: string | undefined;
let user: string | undefined;
let link: string;
try {
  await migrate("local");
  const isFirst = !(await admin("users"));
  // Books cannot be emptied again, so the samples never go into an account that is in use.
  if (isFirst || demo) {
    user = await admin("add-user", { ...localPerson(), ...(!isFirst && { name: "Demo" }) });
    key = await admin("key", { user, name: "Claude Code", areas: ["plan", "books"] });
  }
  link = await admin("sign-in-link", { user });
} catch (error) {
  fail((error as Error).message);
}

const flags = [
  "--ip",
  ADDRESS,
  "--port",
  `${PORT}`,
  "--persist-to",
  STATE,
  "--env-file",
  ensureSecretFile(join(STATE, "secret.env")),
  "--show-interactive-dev-session=false",
];
const server = spawn("wrangler", ["dev", ...flags, ...asFlags(vars)], {
  stdio: ["inherit", "pipe", "inherit"],
});
// Wrangler prints each request's path, and the calendar feed's is a secret. Daybook logs its own calls.
let isFilling = false;
createInterface(server.stdout).on(
  "line",
  (line) => isFilling || /\[wrangler:info\].* \/\S* \d{3} /.test(line) || console.log(line),
);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => server.kill(signal));
server.on("exit", (code) => process.exit(code ?? 0));
await untilHealthy();

if (demo && user) {
  console.error("Filling a new account with a sample plan and books…");
  isFilling = true;
  await fillDemo(admin, user, `${vars.DAYBOOK_URL}/mcp`).catch((error: Error) => {
    server.kill();
    fail(error.message);
  });
  isFilling = false;
}

const url = `${vars.DAYBOOK_URL}/mcp`;
console.log(`
Daybook is running. Its data is in ${STATE}.

  Console    ${link}
  MCP URL    ${url}
  Agent key  ${key ? `${key}   (shown only this once)` : 'npm run -s admin -- key --name "Claude Code" --areas plan,books   makes one'}

Connect Claude Code:

  claude mcp add --transport http daybook ${url} --header "Authorization: Bearer ${key ?? "<key>"}"
`);
