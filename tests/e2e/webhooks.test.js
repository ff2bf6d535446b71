// Webhooks on the real runtime, to a receiver on loopback.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { press, signedInDevice } from "./support/browser.js";
import { startReceiver } from "./support/receiver.js";
import { NO_LIMITS, startServer, times, until } from "./support/server.js";

const receiver = await startReceiver();
const server = await startServer({
  ...NO_LIMITS,
  DAYBOOK_TRUSTED_TARGETS: receiver.url,
  DAYBOOK_RETRY_SECONDS: "1,1",
});
const owner = await server.client("Scripts", { kind: "cli" });
const page = await signedInDevice(server);
await page.goto(`${server.url}/webhooks`);
await page.getByLabel("Address").fill(`${receiver.url}/hook`);
await press(page, "Add webhook");
const verifier = new Webhook(await page.locator(".copyable pre").textContent());

async function take(count) {
  await until(() => receiver.received.length >= count);
  return receiver.received.splice(0).map(({ body, headers }) => verifier.verify(body, headers));
}

test("a delivery verifies, and a dry run sends none", async () => {
  await owner.ok("add_task", { title: "Only a preview", dryRun: true });
  const task = await owner.ok("add_task", { title: "Zoë's task 😀" });
  assert.deepEqual(
    (await take(1)).map(({ type, data }) => [type, data]),
    [["task.created", { task }]],
  );
});

test("changes go on while a receiver has yet to answer", async () => {
  const { promise, resolve } = Promise.withResolvers();
  receiver.answer = () => promise;
  await owner.ok("add_task", { title: "Held up" });
  await take(1);
  await times(20, (index) => owner.ok("add_task", { title: `Meanwhile ${index}` }));
  const { webhooks } = await owner.rest("GET", "webhooks");
  const { deliveries } = await owner.rest("GET", `webhooks/${webhooks[0].id}/deliveries`);
  assert.deepEqual([deliveries[20].payload.data.task.title, deliveries[20].attempts], ["Held up", []]);
  resolve(200);
  assert.equal(new Set((await take(20)).map(({ data }) => data.task.title)).size, 20);
});

test("a failure is retried, and the console logs it", async () => {
  const statuses = [503, 200];
  receiver.answer = () => statuses.shift();
  await page.getByRole("link", { name: "/hook" }).click();
  await press(page, "Send a test");
  await until(() => statuses.length === 0);
  assert.deepEqual(
    receiver.received.map(({ path }) => path),
    ["/hook", "/hook"],
  );
  await page.getByText("webhook.test Succeeded").click();
  await page.getByText("It answered with status 503").waitFor();
});
