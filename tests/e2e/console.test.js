// The console as a person uses it, on a phone and with script turned off.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, press, signedInDevice } from "./support/browser.js";
import { connect, startServer } from "./support/server.js";

const server = await startServer();
const agent = await server.client("Claude");
const page = await signedInDevice(server, { viewport: PHONE, javaScriptEnabled: false });
const field = (label) => page.getByLabel(label, { exact: true });
const task = async () => (await agent.ok("get_task", { taskId: "#1" })).task;

test("a task is added, edited, completed, trashed and restored", async () => {
  await field("New task").fill("Pack for the trip");
  await field("New task").press("Enter");
  await page.getByRole("link", { name: "Pack for the trip" }).click();
  await page.getByRole("link", { name: "Edit" }).click();

  await page.getByLabel("Note").fill("\nTwo lines,\nafter a blank one");
  await page.getByRole("textbox", { name: "Checklist" }).fill("Passport");
  await page.getByLabel("Labels").fill("travel\nsoon");
  await field("Day").fill("");
  await field("Time").fill("09:30");
  await press(page, "Save");
  assert.equal(await page.getByRole("alert").textContent(), "Due time needs a due date.");
  assert.equal(await page.getByLabel("Note").inputValue(), "\nTwo lines,\nafter a blank one");

  // What an agent changes meanwhile is not undone by the form.
  await agent.ok("update_task", { taskId: "#1", title: "Pack for Lisbon" });
  await field("Time").fill("");
  await press(page, "Save");
  await press(page, "Tick Passport");
  await page.getByRole("button", { name: "Untick Passport" }).waitFor();
  const { title, note, labels, dueDate, checklist } = await task();
  assert.deepEqual(
    { title, note, labels, dueDate, checklist },
    {
      title: "Pack for Lisbon",
      note: "\nTwo lines,\nafter a blank one",
      labels: ["travel", "soon"],
      dueDate: undefined,
      checklist: [{ id: "c1", title: "Passport", done: true }],
    },
  );

  await press(page, "Complete");
  await page.getByText("You completed it").waitFor();
  await press(page, "Trash");
  await page.getByRole("link", { name: "More" }).click();
  await page.getByRole("main").getByRole("link", { name: "Trash" }).click();
  await press(page, "Restore #1");
  await page.getByText("Restored #1").waitFor();
  assert.equal((await task()).deletedAt, undefined);
});

test("a key is made, shown once and revoked", async () => {
  await page.goto(`${server.url}/keys`);
  await page.getByLabel("Name, as history").fill("Night agent");
  await press(page, "Make key");
  const night = connect(server.url, await page.locator(".copyable pre").textContent());
  await night.ok("list_today");
  await press(page, "Revoke Night agent");
  await page.waitForURL(/did=/);
  assert.equal((await night.request("list_today")).status, 401);
});
