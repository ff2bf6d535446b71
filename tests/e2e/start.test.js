// `npm start` and `npm run admin`, as a person runs them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { startReceiver } from "./support/receiver.js";
import { connect, until } from "./support/server.js";
import { admin, env, url, whileRunning } from "./support/started.js";

const receiver = await startReceiver();
env.DAYBOOK_TRUSTED_TARGETS = receiver.url;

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

test("killing the server between commit and delivery loses no webhook, and no secret address is printed", async () => {
  const owner = connect(url, (await admin("key", "--name", "Scripts", "--kind", "cli")).trim());
  receiver.answer = () => new Promise(() => {});
  const secret = await whileRunning(async () => {
    const { secret } = await owner.rest("POST", "webhooks", { url: receiver.url });
    await owner.ok("add_task", { title: "On its way" });
    await until(() => receiver.received.length > 0);
    for (let number = 0; number < 20; number++) await owner.ok("add_task", { title: `Queued ${number}` });
    return secret;
  }, "SIGKILL");

  Object.assign(receiver, { received: [], answer: () => 200 });
  await whileRunning(async (_, output) => {
    const titles = () =>
      receiver.received.map(({ body, headers }) => new Webhook(secret).verify(body, headers).data.task.title);
    await until(() => new Set(titles()).size === 21);
    // The test harness relays requests, so only here is the runtime's own fetch seen not to follow a redirect.
    Object.assign(receiver, { received: [], answer: () => 307 });
    await owner.ok("add_task", { title: "Redirected" });
    const log = `webhooks/${(await owner.rest("GET", "webhooks")).webhooks[0].id}/deliveries?limit=1`;
    await until(async () => (await owner.rest("GET", log)).deliveries[0].attempts[0]?.responseStatus === 307);
    assert.ok(receiver.received.every(({ path }) => path === "/"));

    const { feed } = await owner.rest("POST", "/calendar/feed");
    assert.match(await (await fetch(feed.url)).text(), /BEGIN:VCALENDAR/);
    await owner.ok("get_settings");
    await until(() => output().includes("get_settings"));
    assert.doesNotMatch(output(), /\/cal\//);
  });
});

test("the demo fills an account of its own, and leaves the owner's alone", async () => {
  const look = async (printed) => {
    const demo = connect(url, /daybook_[\w-]{43}/.exec(printed)[0]);
    assert.equal((await demo.ok("list_today")).now.title, "Write the launch announcement");
    assert.equal((await demo.ok("get_trial_balance", { as_of: "2026-03-31" })).total_debit_cents, 1_378_570);
    const owner = connect(url, (await admin("key", "--name", "Books", "--areas", "books")).trim());
    assert.equal((await owner.ok("list_my_businesses")).total, 0);
  };
  await whileRunning(look, "SIGINT", ["--demo"]);
});
