// The owner steers agents from a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { PHONE, press, signedInDevice } from "./support/browser.js";
import { NO_LIMITS, startServer, times } from "./support/server.js";

const server = await startServer(NO_LIMITS);
const agent = await server.client("Claude");
const page = await signedInDevice(server, { viewport: PHONE });
const open = (name) => page.getByRole("navigation", { name: "Console" }).getByRole("link", { name }).click();
const task = async (taskId) => (await agent.ok("get_task", { taskId })).task;

test("a waiting call appears without a reload, is allowed in one tap, and runs once", async () => {
  await open("Agents");
  await page.getByRole("combobox", { name: "Change" }).selectOption("Add comment");
  await press(page, "Set rule");
  await page.getByText("Saved.").waitFor();
  await open("Inbox");
  await page.getByText("Nothing waits for you").waitFor();

  await agent.ok("add_task", { title: "Launch" });
  const call = { taskId: "#1", text: "Shall we go on Friday?" };
  const { approvalId } = (await agent.call("add_comment", call)).error;
  await page.getByText(call.text).waitFor();
  await press(page, "Allow once");
  await page.getByText("Nothing waits for you").waitFor();

  const retries = await times(5, () => agent.call("add_comment", { ...call, approvalId }));
  assert.equal(retries.filter(({ error }) => !error).length, 1);
  const { history } = await agent.ok("get_task", { taskId: "#1" });
  assert.equal(history.filter(({ action }) => action === "comment").length, 1);
});

test("the official client opens the approval's page, and goes on by itself", async (t) => {
  const options = {
    capabilities: { elicitation: { url: {} } },
    versionNegotiation: { mode: { pin: "2026-07-28" } },
  };
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  client.setRequestHandler("elicitation/create", async ({ params }) => {
    await page.goto(params.url);
    await press(page, "Allow once");
    await page.getByText("You chose").waitFor();
    return { action: "accept" };
  });
  const requestInit = { headers: { Authorization: `Bearer ${agent.key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit }));
  t.after(() => client.close());
  const result = await client.callTool({ name: "add_comment", arguments: { taskId: "#1", text: "Booked" } });
  assert.equal(result.structuredContent.title, "Launch");
  await page.getByText("The call has run").waitFor();

  assert.match((await client.readResource({ uri: "daybook://tasks/1" })).contents[0].text, /Booked/);
  assert.equal((await client.getPrompt({ name: "plan_day" })).messages[1].content.type, "resource");
  const ref = { type: "ref/resource", uri: "daybook://tasks/{ref}" };
  assert.deepEqual(
    (await client.complete({ ref, argument: { name: "ref", value: "1" } })).completion.values,
    ["1"],
  );
});

test("proposals are accepted and merged", async () => {
  for (const title of ["Write a FAQ", "Launch it"]) await agent.ok("add_task", { title, proposal: true });
  await open("Inbox");
  await press(page, "Accept #2");
  await page.getByText("Added #2").waitFor();
  await page.getByText("Merge it").click();
  await page.getByLabel("Task to merge #3 into").fill("1");
  await press(page, "Merge #3");
  await page.getByText("Merged.").waitFor();
  assert.deepEqual(
    [(await task("#2")).proposedAt, (await task("#1")).note],
    [undefined, "Merged from #3: Launch it"],
  );
});

test("agents are paused, a claim is released and a change is undone", async () => {
  await agent.ok("claim_task", { taskId: "#2" });
  await agent.ok("update_task", { taskId: "#2", title: "Something else" });
  await open("Agents");
  await page.getByLabel("Reason to pause").fill("Wrong direction");
  await press(page, "Pause all agents");
  await page.getByText("Agents are paused").waitFor();
  assert.match((await agent.call("complete_task", { taskId: "#2" })).error.message, /Wrong direction/);

  await press(page, "Release #2");
  await page.getByRole("link", { name: "activity feed" }).click();
  await page.getByRole("link", { name: "Claude", exact: true }).click();
  await page.getByRole("button", { name: "Undo on #2" }).first().click();
  await page.getByText("Undid that change").waitFor();
  await press(page, "Resume");
  await page.getByText("Agents are paused").waitFor({ state: "detached" });
  const { title, claimedBy } = await agent.ok("set_status", { taskId: "#2", status: "doing" });
  assert.deepEqual([title, claimedBy], ["Write a FAQ", undefined]);
});
