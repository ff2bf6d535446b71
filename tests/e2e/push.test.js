// Web Push, from the console's button to a stand-in for the push service, and on to the service worker.

import assert from "node:assert/strict";
import { createECDH, createPublicKey, randomBytes, verify } from "node:crypto";
import { test } from "node:test";
import ece from "http_ece";
import { press, signedInDevice } from "./support/browser.js";
import { startReceiver } from "./support/receiver.js";
import { startServer, until } from "./support/server.js";

const ZONE = "Asia/Kathmandu";
const service = await startReceiver();
const server = await startServer({ DAYBOOK_TRUSTED_TARGETS: service.url });
const agent = await server.client("Claude");
const [privateKey, authSecret] = [createECDH("prime256v1"), randomBytes(16)];

const page = await signedInDevice(server, { permissions: ["notifications"] });
// A real subscription would be made at Google.
await page.addInitScript(
  ({ endpoint, keys }) => {
    PushManager.prototype.subscribe = async () => ({
      endpoint,
      getKey: (name) => Uint8Array.from(keys[name]).buffer,
    });
  },
  {
    endpoint: `${service.url}/device`,
    keys: { p256dh: [...privateKey.generateKeys()], auth: [...authSecret] },
  },
);
await page.goto(`${server.url}/notifications`);
const serverKey = await page.locator("[data-push]").getAttribute("data-push");

async function next() {
  await until(() => service.received.length > 0);
  const { headers, body, at } = service.received.shift();
  const [, signed, signature, key] = /^vapid t=(.+\..+)\.(.+), k=(.+)$/.exec(headers.authorization);
  const [x, y] = [1, 33].map((start) =>
    Buffer.from(key, "base64url").toString("base64url", start, start + 32),
  );
  const signer = createPublicKey({ key: { kty: "EC", crv: "P-256", x, y }, format: "jwk" });
  assert.ok(
    verify(
      "sha256",
      Buffer.from(signed),
      { key: signer, dsaEncoding: "ieee-p1363" },
      Buffer.from(signature, "base64url"),
    ),
  );
  assert.deepEqual(
    [key, JSON.parse(Buffer.from(signed.split(".")[1], "base64url")).aud],
    [serverKey, service.url],
  );
  return { at, ...JSON.parse(ece.decrypt(body, { version: "aes128gcm", privateKey, authSecret })) };
}

test("turning notifications on sends a first one, which the service worker shows", async () => {
  await press(page, "Turn on notifications");
  const greeting = await next();
  await page.getByText("This one").waitFor();
  const devtools = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) =>
    devtools.on(
      "ServiceWorker.workerRegistrationUpdated",
      ({ registrations: [first] }) => first && resolve(first),
    ),
  );
  await devtools.send("ServiceWorker.enable");
  const { registrationId } = await registered;
  await devtools.send("ServiceWorker.deliverPushMessage", {
    origin: server.url,
    registrationId,
    data: JSON.stringify(greeting),
  });
  const shown = () =>
    page.evaluate(async () =>
      (await (await navigator.serviceWorker.ready).getNotifications()).map(({ title }) => title),
    );
  await until(async () => (await shown()).length > 0);
  assert.deepEqual(await shown(), ["Notifications are on"]);
});

test("a reminder arrives in the minute that the owner's clock shows", async () => {
  await press(page, "Turn off: The morning summary");
  await page.getByRole("button", { name: "Turn on: The morning summary" }).waitFor();
  await agent.ok("update_settings", { timezone: ZONE });
  const ringsAt = Math.ceil((Date.now() + 3000) / 60_000) * 60_000;
  const [dueDate, dueTime] = new Date(ringsAt + 15 * 60_000)
    .toLocaleString("sv", { timeZone: ZONE })
    .slice(0, 16)
    .split(" ");
  await agent.ok("add_task", { title: "Call Zoë", dueDate, dueTime, reminders: [{ minutesBefore: 15 }] });
  const { at, title, body, path } = await next();
  assert.deepEqual(
    [Math.floor(at / 60_000) * 60_000, title, body.slice(-5), path],
    [ringsAt, "Call Zoë", dueTime, "/tasks/1"],
  );
});
