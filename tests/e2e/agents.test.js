// Many agents at once, on the real runtime.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { NO_LIMITS, startServer, times } from "./support/server.js";

const server = await startServer(NO_LIMITS);
const agents = [];
for (let number = 1; number <= 30; number++) agents.push(await server.client(`Agent ${number}`));
const owner = await server.client("Owner", { kind: "cli" });

test("20 agents drain 200 tasks, each once and none before what it waits for", async () => {
  for (let number = 1; number <= 200; number++) {
    const dependsOn = [number - 30, Math.floor(number / 3)]
      .filter((earlier) => earlier > 0)
      .map((earlier) => `#${earlier}`);
    // The later a task, the more urgent, so that only its dependencies hold it back.
    await owner.ok("add_task", {
      title: `Step ${number}`,
      dependsOn,
      priority: ["low", "medium", "high"][Math.floor(number / 67)],
    });
  }
  const { result: tasks } = await owner.ok("list_all");
  const finishedBy = [];
  await times(20, async (index) => {
    while (finishedBy.length < 200) {
      const { id } = await agents[index].ok("claim_next");
      if (id) await agents[index].ok("complete_task", { taskId: id }).then(() => finishedBy.push(index));
      else await setTimeout(20);
    }
  });

  const { events: first, nextCursor: since } = await owner.ok("list_events", {
    since: "0",
    by: "agent",
    limit: 500,
  });
  assert.deepEqual((await owner.ok("list_events", { since })).events, []);
  const order = (id, action) => first.findIndex((event) => event.taskId === id && event.action === action);
  for (const { id, dependsOn = [] } of tasks) {
    const own = first.filter((event) => event.taskId === id);
    assert.deepEqual(
      own.map((event) => event.action),
      ["claim", "complete"],
    );
    assert.equal(own[0].by, own[1].by);
    for (const awaited of dependsOn) assert.ok(order(awaited, "complete") < order(id, "claim"));
  }
  assert.equal(finishedBy.length, 200);
  assert.ok(new Set(finishedBy).size > 10);
});

test("of 30 simultaneous claims of one task, one wins", async () => {
  const { id } = await owner.ok("add_task", { title: "Wanted" });
  const results = await times(30, (index) => agents[index].call("claim_task", { taskId: id }));
  const winners = results.filter((result) => !result.error);
  assert.deepEqual(
    [winners.length, results.filter(({ error }) => error?.code === "conflict").length],
    [1, 29],
  );
  assert.deepEqual((await owner.ok("get_task", { taskId: id })).task.claimedBy, winners[0].claimedBy);
});
