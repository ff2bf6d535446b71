// Real Chromium, with a virtual passkey. CHROMIUM names the program if it is not on the PATH.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
const browser = await chromium.launch(executablePath ? { executablePath } : { channel: "chrome" });
after(() => browser.close());

export const PHONE = { width: 390, height: 844 };
export const DESKTOP = { width: 1280, height: 800 };

/** A device of its own. It reaches only this machine, and a script error or blocked resource fails the test. */
export async function openDevice(options = {}) {
  const context = await browser.newContext({ viewport: DESKTOP, ...options });
  await context.route(
    ({ hostname }) => !["localhost", "127.0.0.1"].includes(hostname),
    (route) => route.abort(),
  );
  context.setDefaultTimeout(20_000);
  const page = await context.newPage();
  page.on("pageerror", assert.ifError);
  page.on("console", (message) => assert.doesNotMatch(message.text(), /Content Security Policy/));
  const devtools = await context.newCDPSession(page);
  await devtools.send("WebAuthn.enable");
  await devtools.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  return page;
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export async function signedInDevice(server, options = {}, user = undefined) {
  const page = await openDevice(options);
  await page.goto(await server.admin("sign-in-link", { user }));
  await press(page, "Sign in");
  await page.waitForURL(`${server.url}/`);
  return page;
}
