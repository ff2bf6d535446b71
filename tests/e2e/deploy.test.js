// `npm run deploy` against a stand-in for Wrangler. Nothing here reaches Cloudflare.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";

const account = mkdtempSync(join(tmpdir(), "daybook-account-"));
after(() => rmSync(account, { recursive: true }));
const env = {
  ...process.env,
  BUILD_PROFILE: "local",
  STAND_IN_ACCOUNT: account,
  DAYBOOK_STATE: join(account, "machine"),
  WRANGLER_PROGRAM: resolve("tests/e2e/support/wrangler-stand-in.js"),
};
const run = async (command, args, more) =>
  (await promisify(execFile)(command, args, { env: { ...env, ...more } })).stdout;
const admin = (verb) => run("npm", ["run", "-s", "admin", "--", verb, "--remote"]);

/** What it printed, and the steps that it took. */
async function deploy(variables) {
  writeFileSync(join(account, "calls"), "");
  const printed = await run("npm", ["run", "-s", "deploy"], variables);
  return { printed, steps: steps() };
}

function steps() {
  const calls = readFileSync(join(account, "calls"), "utf8").trim().split("\n");
  return calls
    .map((call) => JSON.parse(call).join(" "))
    .filter((call) => /^(deploy|d1 create|d1 migrations)/.test(call));
}

test("it asks for a Cloudflare sign-in before anything else", async () => {
  await assert.rejects(deploy(), /wrangler login/);
  assert.ok(!existsSync(join(account, "daybook")));
  writeFileSync(join(account, "signed-in"), "");
});

test("the first deployment creates everything and learns its address, also without R2", async () => {
  const { printed, steps } = await deploy({ DAYBOOK_READS_PER_MINUTE: "500" });
  assert.deepEqual(steps, [
    "d1 create daybook",
    "d1 migrations apply DB --remote",
    "deploy --var DAYBOOK_URL:https://daybook.invalid --var DAYBOOK_READS_PER_MINUTE:500 --config wrangler.without-r2.json",
    "deploy --var DAYBOOK_URL:https://daybook.someone.workers.dev --var DAYBOOK_READS_PER_MINUTE:500 --config wrangler.without-r2.json",
  ]);
  const { r2_buckets, d1_databases } = JSON.parse(readFileSync(join(account, "config.json"), "utf8"));
  assert.deepEqual([r2_buckets, d1_databases.length, existsSync("wrangler.without-r2.json")], [[], 1, false]);
  writeFileSync(join(account, "r2"), "");
  assert.match(readFileSync(join(account, "secret"), "utf8"), /^SEALING_KEY=[\w-]{43}\n$/);
  assert.match(printed, /Connector URL +https:\/\/daybook\.someone\.workers\.dev\/mcp\n/);
  assert.match(printed, /https:\/\/daybook\.someone\.workers\.dev\/sign-in\/link\?token=[\w-]{43}/);
});

test("a later one keeps the owner and the settings, and can take up R2 and move to a domain", async () => {
  assert.deepEqual((await deploy({ DAYBOOK_URL: "https://plan.example.com" })).steps, [
    "d1 migrations apply DB --remote",
    "deploy --var DAYBOOK_URL:https://plan.example.com --var DAYBOOK_READS_PER_MINUTE:500 --domain plan.example.com",
  ]);
  assert.equal((await admin("users")).trim().split("\n").length, 1);
  assert.match(await admin("sign-in-link"), /^https:\/\/plan\.example\.com\/sign-in\/link/);
});

test("a failed move leaves Daybook at its old address", async () => {
  await assert.rejects(deploy({ DAYBOOK_URL: "https://not-in-this-account.example" }), /Going back/);
  assert.match(steps().at(-1), /DAYBOOK_URL:https:\/\/plan\.example\.com /);
  assert.match(await admin("sign-in-link"), /^https:\/\/plan\.example\.com\//);
});

test("a bad setting is never deployed", async () => {
  await assert.rejects(deploy({ DAYBOOK_CHANGES_PER_MINUTE: "many" }), /DAYBOOK_CHANGES_PER_MINUTE must be/);
  assert.deepEqual(steps(), ["d1 migrations apply DB --remote"]);
});

test("nothing is deployed while it is unknown whether there is a bucket", async () => {
  writeFileSync(join(account, "r2"), "10000");
  await assert.rejects(deploy(), /code: 10000/);
  assert.deepEqual(steps(), []);
});

test("Wrangler itself accepts the project in a dry run", async () => {
  const bundle = join(account, "bundle");
  await run("wrangler", ["deploy", "--dry-run", "--outdir", bundle]);
  assert.ok(readdirSync(bundle).some((file) => file.endsWith(".wasm")));
});
