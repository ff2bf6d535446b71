// What only the real runtime can show: simultaneous calls, evictions, alarms and the request body.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { loadAdmin } from "../../scripts/lib/admin.ts";
import { startServer, times } from "./support/server.js";

const server = await startServer();

async function freshAccount() {
  const user = await server.admin("add-user", { name: "Someone" });
  return { user, agent: await server.client("Agent", { user }) };
}

test("50 simultaneous tasks get 50 different numbers", async () => {
  const { agent } = await freshAccount();
  const tasks = await times(50, (index) => agent.ok("add_task", { title: `Task ${index}` }));
  assert.deepEqual(
    tasks.map((task) => task.ref).sort((a, b) => a - b),
    await times(50, (index) => index + 1),
  );
});

test("20 simultaneous calls with one clientId make one task", async () => {
  const { agent } = await freshAccount();
  const tasks = await times(20, () => agent.ok("add_task", { title: "Once", clientId: "same" }));
  assert.equal(new Set(tasks.map((task) => task.id)).size, 1);
  assert.equal((await agent.ok("list_all")).total, 1);
});

test("the 61st change of a minute is refused, across evictions, while reads and other keys go on", async () => {
  const { user, agent } = await freshAccount();
  const evict = () => server.worker.evictDurableObject("Limiter", { name: agent.id });
  await times(40, () => agent.ok("add_task", { title: "x" }));
  await setTimeout(1000);
  await evict();
  await times(20, () => agent.ok("add_task", { title: "x" }));
  await evict();
  const refused = await agent.request("add_task", { title: "x" });
  assert.equal((await refused.json()).result.structuredContent.error.code, "rate_limited");
  assert.ok(Number(refused.headers.get("retry-after")) > 0);
  assert.equal((await agent.ok("list_all", { limit: 1 })).total, 60);
  await (await server.client("Other", { user })).ok("add_task", { title: "x" });
});

test("a revoked key fails on its next request", async () => {
  for (const [tool, args] of [["list_today"], ["add_task", { title: "x" }]]) {
    const { user, agent } = await freshAccount();
    await agent.ok(tool, args);
    await server.admin("revoke-key", { user, keyId: agent.id });
    assert.equal((await agent.request(tool, args)).status, 401);
  }
});

test("a second user sees nothing of the first", async () => {
  const [first, second] = [(await freshAccount()).agent, (await freshAccount()).agent];
  const { id } = await first.ok("add_task", { title: "Private" });
  assert.equal((await second.ok("list_all")).total, 0);
  assert.deepEqual((await second.ok("list_events")).events, []);
  for (const tool of ["get_task", "delete_task"]) {
    assert.equal((await second.call(tool, { taskId: id })).error.code, "not_found");
  }
});

test("numbers go on after the Writer is evicted", async () => {
  const { user, agent } = await freshAccount();
  await agent.ok("add_task", { title: "Before" });
  await server.worker.evictDurableObject("Writer", { name: user });
  assert.equal((await agent.ok("add_task", { title: "After" })).ref, 2);
});

test("old trash is purged by the alarm, and by the sweep", async () => {
  for (const wake of [
    (agent) => agent.ok("add_task", { title: "Sets the alarm" }),
    () => server.worker.scheduled({}),
  ]) {
    const { user, agent } = await freshAccount();
    await agent.ok("add_task", { title: "Old" });
    await agent.ok("delete_task", { taskId: "#1" });
    await server.db.batch([
      server.db.prepare("UPDATE tasks SET deleted_at = 1 WHERE workspace_id = ?").bind(user),
      server.db.prepare("UPDATE workspaces SET wake_at = 1, version = 'aged' WHERE id = ?").bind(user),
    ]);
    await wake(agent);
    while ((await agent.ok("list_trash")).result.length > 0) await setTimeout(50);
  }
});

test("a bad body is refused, whether or not it states its length", async () => {
  const { agent } = await freshAccount();
  const streamed = (text) => agent.post(new Blob([text]).stream(), { duplex: "half" });
  const huge = " ".repeat(5 << 20);
  assert.equal((await agent.post(huge)).status, 413);
  assert.equal((await streamed(huge)).status, 413);
  for (const body of [undefined, "{", Uint8Array.of(0x22, 0xff, 0x22), "[".repeat(1 << 20)]) {
    assert.equal((await (await agent.post(body)).json()).error.code, -32700);
  }
  assert.deepEqual((await (await streamed('{"jsonrpc":"2.0","id":1,"method":"ping"}')).json()).result, {});
});

test("any text survives D1, and stays out of the log", async () => {
  const { agent } = await freshAccount();
  const title = "Confidential \0 \u2028 😀 \"'\\\n end";
  await agent.ok("add_task", { title, labels: [title] });
  const [task] = (await agent.ok("list_all", { query: title.toUpperCase(), labels: [title] })).result;
  assert.deepEqual([task.title, task.labels], [title, [title]]);
  await setTimeout(200);
  const log = JSON.stringify(server.harness.getLogs());
  assert.ok(log.includes("list_all") && !log.includes("Confidential") && !log.includes(agent.key));
});

test("calls are not failed by others that change the account at the same moment", async () => {
  const { agent } = await freshAccount();
  const zones = ["Asia/Tokyo", "Europe/Paris", "America/Lima"];
  await times(30, (index) =>
    index % 2
      ? agent.ok("add_task", { title: "x" })
      : agent.ok("update_settings", { timezone: zones[index % 3] }),
  );
});

test("a key is revoked however busily it writes", async () => {
  const { user, agent } = await freshAccount();
  const busy = {
    prepare: (text) => server.db.prepare(text),
    async batch(statements) {
      await agent.ok("add_task", { title: "In between" });
      return server.db.batch(statements);
    },
  };
  const admin = await loadAdmin(resolve("build/local"), { DB: busy, DAYBOOK_URL: server.url });
  await admin("revoke-key", { user, keyId: agent.id });
  assert.equal((await agent.request("list_today")).status, 401);
});
