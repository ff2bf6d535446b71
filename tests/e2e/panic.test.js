import assert from "node:assert/strict";
import { test } from "node:test";
import { startServer } from "./support/server.js";

const server = await startServer({}, "tests/e2e/support/breakable.js");

test("a trap fails the calls under way at once, and the next ones work", async () => {
  const agent = await server.client("Agent");
  const stalled = fetch(`${server.url}/healthz?stall`);
  await agent.ok("add_task", { title: "Before" });
  assert.equal((await fetch(`${server.url}/healthz?trap`)).status, 500);
  assert.equal((await stalled).status, 500);
  assert.equal((await agent.ok("add_task", { title: "After" })).ref, 2);
});
