// The protocol's own conformance suite. It cannot send a key, so a proxy on loopback adds one.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { NO_LIMITS, startServer } from "./support/server.js";

/** Each scenario, and those of its checks that call tools which only the suite's own server has. */
const SCENARIOS = {
  "server-initialize": [],
  ping: [],
  "tools-list": [],
  "resources-list": [],
  "prompts-list": [],
  "sep-2164-resource-not-found": [],
  "dns-rebinding-protection": [],
  caching: [],
  "http-header-validation": [],
  "server-stateless": [
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-missing-capability-http-400",
    "sep-2575-server-no-log-without-loglevel",
    "sep-2575-server-rejects-undeclared-capability",
  ],
};

const server = await startServer(NO_LIMITS);
const { key } = await server.client("Conformance");
const proxy = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${key}` };
  const forwarded = request(
    new URL(incoming.url, server.url),
    { method: incoming.method, headers },
    (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
  );
  incoming.pipe(forwarded);
}).listen(0, "127.0.0.1");
await once(proxy, "listening");
after(() => proxy.close());

for (const [scenario, needFixtures] of Object.entries(SCENARIOS)) {
  test(scenario, async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "daybook-conformance-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
    await once(
      execFile("conformance", ["server", "--url", url, "--scenario", scenario, "-o", folder]),
      "exit",
    );
    const checks = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0], "checks.json"), "utf8"));
    const unmet = checks.filter(({ status }) => ["FAILURE", "WARNING"].includes(status));
    assert.ok(checks.some(({ status }) => status === "SUCCESS"));
    assert.deepEqual(
      unmet.map(({ id }) => id).sort(),
      needFixtures,
      unmet.map(({ id, errorMessage }) => `${id}: ${errorMessage}`).join("\n"),
    );
  });
}
