// Runs one of the TypeScript scripts, having first found a Node that can and installed the packages.
// Plain JavaScript, because the Node that starts it may be too old for anything else.

import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "daybook");

/** @param {string} what @param {string} command @param {string[]} args @returns {boolean} */
function install(what, command, args) {
  console.error(`Installing ${what}…`);
  // Only a script's own answer goes to standard output.
  return spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2] }).status === 0;
}

/** @returns {string} */
function findNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major >= 24 || (major === 22 && minor >= 19)) return process.execPath;
  const prefix = join(cache, "node-24");
  const node = join(prefix, "bin", "node");
  const create = ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "nodejs=24"];
  if (existsSync(node) || install("Node 24 with micromamba", "micromamba", create)) return node;
  console.error(
    `Daybook needs Node 24 or 22.19, and this is ${process.version}. Get it from https://nodejs.org.`,
  );
  process.exit(1);
}

/** @returns {void} */
function installPackages() {
  const stamp = join(root, "node_modules", ".daybook-lock");
  const wanted = createHash("sha256")
    .update(readFileSync(join(root, "package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  if (!install("the npm packages", "npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]))
    process.exit(1);
  writeFileSync(stamp, wanted);
}

const node = findNode();
const cargo = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin");
Object.assign(process.env, {
  PATH: [join(root, "node_modules", ".bin"), dirname(node), process.env.PATH, cargo].join(delimiter),
  TOOL_CACHE: cache,
  // Local runs call nobody.
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  // Its own log file would hold each request's path, and some are secrets.
  WRANGLER_WRITE_LOGS: "false",
  // Its explorer would show the database to anything on this machine, without a key.
  X_LOCAL_EXPLORER: "false",
});
installPackages();

const [script, ...args] = process.argv.slice(2);
const child = spawn(node, [join(root, "scripts", `${script}.ts`), ...args], { cwd: root, stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("exit", (code) => process.exit(code ?? 1));
