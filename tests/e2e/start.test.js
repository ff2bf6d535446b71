// `npm start` and `npm run admin`, as a person runs them.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { connect } from "./support/server.js";

const probe = createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const { port } = probe.address();
await once(probe.close(), "close");

const url = `http://localhost:${port}`;
const env = {
  ...process.env,
  PORT: port,
  TZ: "Asia/Kolkata",
  DAYBOOK_STATE: mkdtempSync(join(tmpdir(), "daybook state-")),
};
after(() => rmSync(env.DAYBOOK_STATE, { recursive: true, force: true }));

const admin = async (...args) =>
  (await promisify(execFile)("npm", ["run", "-s", "admin", "--", ...args], { env })).stdout;

/** Runs `use` on what the server printed, then stops it as Ctrl+C would. */
async function whileRunning(use) {
  const server = spawn("npm", ["start"], { env, detached: true });
  const closed = once(server, "close");
  let printed = "";
  try {
    await new Promise((resolve, reject) => {
      closed.then(() => reject(new Error(printed)));
      for (const stream of [server.stdout, server.stderr]) {
        stream.on("data", (chunk) => {
          printed += chunk;
          if (printed.includes("claude mcp add")) resolve();
        });
      }
    });
    return await use(printed);
  } finally {
    process.kill(-server.pid, "SIGINT");
    await closed;
  }
}

test("the first start prints a working key, and the data outlasts a restart", async () => {
  const agent = await whileRunning(async (printed) => {
    const [, address, key] =
      /claude mcp add --transport http daybook (\S+) --header "Authorization: Bearer (\S+)"/.exec(printed);
    assert.equal(address, `${url}/mcp`);
    const agent = connect(url, key);
    await agent.ok("add_task", { title: "Survives" });
    assert.match((await agent.ok("get_settings")).timezone, /^Asia\/(Kolkata|Calcutta)$/);
    return agent;
  });

  await whileRunning(async (printed) => {
    assert.doesNotMatch(printed, /daybook_[\w-]{43}/);
    assert.equal((await agent.ok("get_task", { taskId: "#1" })).task.title, "Survives");

    const printedKey = await admin("key", "--name", "It's ?1; mine", "--scope", "read");
    assert.match(printedKey, /^daybook_[\w-]{43}\n$/);
    const reader = connect(url, printedKey.trim());
    assert.equal((await reader.ok("list_all")).total, 1);
    assert.equal((await reader.request("add_task", { title: "x" })).status, 403);
    const { id } = JSON.parse(await admin("keys")).find(({ name }) => name === "It's ?1; mine");
    await admin("revoke-key", "--id", id);
    assert.equal((await reader.request("list_all")).status, 401);
    await assert.rejects(
      admin("key", "--name", "x", "--scope", "all"),
      /`scope` must be one of read, write, full/,
    );
  });
});
