import { parseArgs } from "node:util";
import { loadAdmin } from "./lib/admin.ts";
import { build, DEPLOYED } from "./lib/build.ts";
import { binding } from "./lib/database.ts";
import { recall } from "./lib/deployment.ts";
import { fail } from "./lib/process.ts";
import { localVariables } from "./lib/settings.ts";

const USAGE = `Usage: npm run -s admin -- <verb> [options] [--user ID] [--remote]

  sign-in-link                 Prints a link that signs in once, within an hour
  key --name N [--kind agent|cli] [--scope read|write|full] [--areas plan,books] [--expires 2030-01-31]
                               Prints a new key
  keys                         Lists the keys
  revoke-key --id ID           Ends a key at once
  reset-limit --id ID          Starts a key's or connection's rate limits afresh
  users                        Lists the users
  add-user --name N [--timezone Europe/Paris]
                               Adds a user and prints their id

A verb acts as the operator unless --user names another user. --remote acts on the deployment.`;

const text = { type: "string" } as const;
const options = {
  name: text,
  kind: text,
  scope: text,
  areas: text,
  expires: text,
  id: text,
  timezone: text,
  user: text,
};

async function main(): Promise<string> {
  const { values, positionals } = parseArgs({
    options: { ...options, remote: { type: "boolean" }, help: { type: "boolean" } },
    allowPositionals: true,
  });
  const { remote, help, id, areas, expires, ...rest } = values;
  if (help) return USAGE;
  if (positionals.length !== 1) fail(USAGE);
  const expiresAt = expires === undefined ? undefined : Date.parse(expires);
  if (Number.isNaN(expiresAt)) fail("--expires must be a date such as 2030-01-31.");
  const env = { ...(remote ? await recall() : localVariables()), DB: binding(remote ? "remote" : "local") };
  const admin = await loadAdmin(build(remote ? DEPLOYED : "local"), env);
  return admin(positionals[0], { ...rest, keyId: id, areas: areas?.split(","), expiresAt });
}

console.log(await main().catch((error: Error) => fail(error.message)));
