// The cards, in a host built on the official MCP Apps library.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { fillBooks } from "../../scripts/demo/books.ts";
import { fillPlan } from "../../scripts/demo/plan.ts";
import { openDevice } from "./support/browser.js";
import { connect, NO_LIMITS, startServer } from "./support/server.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const server = await startServer(NO_LIMITS);
const agent = await server.client("Claude", { areas: ["plan", "books"] });
await fillPlan(agent);
const business = await fillBooks(agent);
await agent.ok("add_task", { title: MARKUP, dueDate: "today" });
const [host] = buildSync({
  entryPoints: ["tests/e2e/support/card-host.js"],
  bundle: true,
  write: false,
}).outputFiles;

async function rpc(method, params) {
  return (
    await (
      await connect(server.url, agent.key, "/mcp/all").post(
        JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
      )
    ).json()
  ).result;
}

async function show(name, args) {
  const { _meta } = (await rpc("tools/list")).tools.find((tool) => tool.name === name);
  const [{ text, mimeType }] = (await rpc("resources/read", { uri: _meta.ui.resourceUri })).contents;
  assert.equal(mimeType, "text/html;profile=mcp-app");
  const page = await openDevice({ viewport: { width: 740, height: 620 } });
  await page.addScriptTag({ content: host.text });
  await page.evaluate(
    (given) => showCard(...given),
    [text, await rpc("tools/call", { name, arguments: args })],
  );
  return { page, card: page.frameLocator("iframe") };
}

for (const [name, args, heading] of [
  ["list_today", {}, "Overdue 1"],
  ["board", { view: "brief" }, "Doing 2"],
]) {
  test(`${name} is drawn, sized, themed and linked`, async () => {
    const { page, card } = await show(name, args);
    await card.getByRole("heading", { name: heading }).waitFor();
    await card.getByText(MARKUP).click();
    await page.waitForFunction((url) => document.title === url, `${server.url}/tasks/11`);
    await page.waitForFunction(() => document.querySelector("iframe").height > 200);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `card-${name}.png`) });
    await page.evaluate(() => bridge.setHostContext({ theme: "dark" }));
    await card.locator("html[style*=dark]").waitFor();
    assert.deepEqual(await page.evaluate(() => bridge.teardownResource({})), {});
  });
}

const MARCH = { as_of: "2026-03-31" };
for (const [name, args, title, row] of [
  ["get_daily_brief", MARCH, "$7,346.01 in cash", /Overdue invoices\s*\$1,105\.70/],
  ["get_ar_snapshot", MARCH, "$1,055.70 owed to us", /Cedar\s*\$500\.00/],
  ["get_ap_snapshot", MARCH, "$250.00 owed by us", /Not yet due\s*\$250\.00/],
  ["get_aged_payables", MARCH, "$250.00 owed by us", /Folio Supplies/],
  ["get_uncategorized_summary", {}, "1 uncategorized", /CORNER SHOP\s*-\$19\.99/],
  [
    "get_payment_priority_suggestions",
    { available_cents: 10_000 },
    "$100.00 to pay bills with",
    /\$150\.00 short/,
  ],
]) {
  test(`${name} is drawn and linked`, async () => {
    const { page, card } = await show(name, args);
    await card.getByRole("heading", { name: title }).waitFor();
    await card.getByRole("button", { name: row }).click();
    await page.waitForFunction((url) => document.title.startsWith(url), `${server.url}/books/${business}`);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `card-${name}.png`) });
  });
}

test("a refusal is shown in words", async () => {
  const { card } = await show("board", { projectId: "Nowhere" });
  await card.getByText("There is no project").waitFor();
});
