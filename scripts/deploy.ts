// Puts Daybook on the operator's Cloudflare account, or brings it up to date there. Safe to repeat.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadAdmin } from "./lib/admin.ts";
import { build, DEPLOYED } from "./lib/build.ts";
import { binding, migrate, STATE } from "./lib/database.ts";
import { recall, remember, type Variables } from "./lib/deployment.ts";
import { fail } from "./lib/process.ts";
import { ensureSecretFile, SECRET } from "./lib/secret.ts";
import { asFlags, localPerson, variables } from "./lib/settings.ts";
import { config, wrangler } from "./lib/wrangler.ts";

/** Stands in until Cloudflare has said what the address is. Meanwhile the Worker refuses every request. */
const UNKNOWN = "https://daybook.invalid";

const [BUCKET_EXISTS, R2_IS_OFF] = ["10004", "10042"];
/** Beside wrangler.toml, since its paths are relative. */
const WITHOUT_R2 = "wrangler.without-r2.json";

function ensureDatabase(): void {
  const name = config().d1_databases?.[0].database_name ?? "";
  const known: { name: string }[] = JSON.parse(wrangler(["d1", "list", "--json"]));
  if (known.some((database) => database.name === name)) return;
  console.error(`Creating the database ${name}…`);
  wrangler(["d1", "create", name]);
}

/** Whether the account has R2, which takes a visit to the dashboard to turn on. */
function ensureBucket(): boolean {
  try {
    wrangler(["r2", "bucket", "create", config().r2_buckets?.[0].bucket_name ?? ""]);
  } catch (error) {
    const code = /\[code: (\d+)\]/.exec(`${error}`)?.[1];
    if (code === R2_IS_OFF) return false;
    // Going on without a bucket that may exist would cut its files off.
    if (code !== BUCKET_EXISTS) throw error;
  }
  return true;
}

function ensureSecret(): void {
  const known: { name: string }[] = JSON.parse(wrangler(["secret", "list", "--format", "json"]));
  if (known.some(({ name }) => name === SECRET)) return;
  // Cloudflare never shows a secret again, so a copy stays here.
  wrangler(["secret", "bulk", ensureSecretFile(join(STATE, "deployed-secret.env"))]);
}

/** Deploys, and returns the addresses that Wrangler reports. */
function upload(vars: Variables, hasBucket: boolean): string[] {
  const folder = mkdtempSync(join(tmpdir(), "daybook-deploy-"));
  const report = join(folder, "report.ndjson");
  const { hostname } = new URL(vars.DAYBOOK_URL);
  const isOwnDomain = vars.DAYBOOK_URL !== UNKNOWN && !hostname.endsWith(".workers.dev");
  try {
    const args = ["deploy", ...asFlags(vars), ...(isOwnDomain ? ["--domain", hostname] : [])];
    if (!hasBucket) {
      writeFileSync(WITHOUT_R2, JSON.stringify({ ...config(), r2_buckets: [] }));
      args.push("--config", WITHOUT_R2);
    }
    wrangler(args, { stdio: "inherit", env: { WRANGLER_OUTPUT_FILE_PATH: report } });
    const entries = readFileSync(report, "utf8").trim().split("\n");
    return entries.flatMap((entry) => JSON.parse(entry).targets ?? []);
  } finally {
    rmSync(folder, { recursive: true });
    rmSync(WITHOUT_R2, { force: true });
  }
}

/** Wrangler makes the new variables live before it attaches a domain. If that then fails, no address would answer. */
function uploadOrRestore(vars: Variables, previous: Variables, hasBucket: boolean): string[] {
  try {
    return upload(vars, hasBucket);
  } catch (error) {
    if (!previous.DAYBOOK_URL || previous.DAYBOOK_URL === vars.DAYBOOK_URL) throw error;
    console.error(`Moving to ${vars.DAYBOOK_URL} failed. Going back to ${previous.DAYBOOK_URL}…`);
    upload(previous, hasBucket);
    throw error;
  }
}

async function main(): Promise<void> {
  const asked = process.env.DAYBOOK_URL;
  if (asked && !asked.startsWith("https://")) fail("DAYBOOK_URL must begin with https:// for a deployment.");
  try {
    wrangler(["whoami", "--json"]);
  } catch {
    fail("Sign in to Cloudflare first, with `npx wrangler login` or CLOUDFLARE_API_TOKEN.");
  }
  const folder = build(DEPLOYED);
  ensureDatabase();
  const hasBucket = ensureBucket();
  if (!hasBucket)
    console.error(
      "This account has no R2, so files are kept in the database. Turn R2 on and deploy again to change that.",
    );
  console.error("Migrating the database…");
  await migrate("remote");

  const previous = await recall();
  const vars: Variables = { DAYBOOK_URL: UNKNOWN, ...variables(previous) };
  const DB = binding("remote");
  // The Worker's own code checks the variables here, before a bad one can be deployed.
  const hasOwner = Boolean(await (await loadAdmin(folder, { ...vars, DB }))("users"));
  const addresses = uploadOrRestore(vars, previous, hasBucket);
  if (vars.DAYBOOK_URL === UNKNOWN) {
    vars.DAYBOOK_URL =
      addresses.find((address) => /^https:\/\/\S+\.workers\.dev$/.test(address)) ??
      fail("The Worker has no workers.dev address. Set DAYBOOK_URL to a domain of yours, and deploy again.");
    upload(vars, hasBucket);
  }
  await remember(vars);
  ensureSecret();

  const admin = await loadAdmin(folder, { ...vars, DB });
  if (!hasOwner) await admin("add-user", localPerson());
  console.log(`
Daybook is deployed.

  Connector URL  ${new URL("/mcp", vars.DAYBOOK_URL)}
  Sign in        ${await admin("sign-in-link")}

The link works once, within an hour. Open it, add a passkey, and choose Connect.
`);
}

await main().catch((error: Error) => fail(error.message));
