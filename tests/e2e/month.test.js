// From a bank's file to a locked month and its pack: over MCP, and in the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { PHONE, press, signedInDevice } from "./support/browser.js";
import { finished, IMPORT, upload } from "./support/files.js";
import { inspect } from "./support/inspect.js";
import { MODERN, official } from "./support/official.js";
import { NO_LIMITS, startServer, until } from "./support/server.js";

const server = await startServer(NO_LIMITS);

/** Newest first, with a title, and with dates that could be read either way. */
const STATEMENT = `Kontoauszug Girokonto

Datum;Verwendungszweck;Betrag;Saldo
12/03/2026;Café Müller;-4,50;1.841,00
12/03/2026;Café Müller;-4,50;1.845,50
09/03/2026;MIETE MAERZ;-300,00;1.850,00
05/03/2026;ACME GMBH INV-0001;1.200,00;2.150,00
02/03/2026;CLOUD HOSTING 4471;-50,00;950,00
`;

/** An open invoice, and a rent that was typed before the bank's file came. */
async function setUp(name) {
  const user = await server.admin("add-user", { name });
  const client = await server.client("Claude", { user, areas: ["plan", "books"] });
  const make = async (tool, args) => (await client.ok(tool, args)).id;
  const business = await make("create_business", { name: "Łąka Studio", currency: "EUR" });
  await make("create_bank_account", {
    name: "Girokonto",
    opening_date: "2026-02-28",
    opening_balance_cents: 100_000,
  });
  const customer_id = await make("create_customer", { name: "Acme GmbH" });
  const invoice_id = await make("create_invoice", {
    customer_id,
    issue_date: "2026-03-01",
    amount_cents: 120_000,
  });
  await make("finalize_invoice", { invoice_id });
  const posting = (ledger_id, debit_credit) => ({ ledger_id, debit_credit, amount_cents: 30_000 });
  await make("create_journal_entry", {
    date: "2026-03-08",
    description: "Rent",
    line_entries: [posting("6100", "debit"), posting("1000", "credit")],
  });
  return { user, client, business, invoice_id };
}

async function assertClosed({ client, invoice_id }, pdf) {
  assert.equal((await client.ok("get_invoice", { invoice_id })).status, "paid");
  const items = [{ date: "2026-03-20", amount_cents: -1, description: "Late" }];
  assert.equal(
    (await client.call("create_transactions", { ledger_id: "1000", items })).reason_code,
    "PERIOD_CLOSED",
  );
  const text = execFileSync("pdftotext", ["-layout", "-", "-"], { input: pdf, encoding: "utf8" });
  for (const words of [/Łąka Studio/, /Net profit +€?841\.00/, /Girokonto +€?1,841\.00/])
    assert.match(text, words);
}

test("over MCP", async (t) => {
  const books = await setUp("Ada");
  const client = await official(t, books.client, "/mcp/all", MODERN);
  const { ok, call } = client;
  await ok("save_bank_rule", { text: "cloud hosting", ledger_id: "6200" });
  await ok("create_counterparty_default", { counterparty: "Café Müller", ledger_id: "6300" });
  const file = {
    ledger_id: "1000",
    s3_key: await upload(client, Buffer.from(STATEMENT, "latin1"), "märz.csv"),
  };
  assert.equal((await call(IMPORT, file)).data.field, "date_format");
  const started = await ok(IMPORT, { ...file, mapping: { date_format: "DD/MM/YYYY" } });
  const { imported, categorized, held } = await finished(books.client, started);
  assert.deepEqual([imported, categorized, held], [4, 3, 1]);

  const month = { period_end: "2026-03-31" };
  assert.equal((await ok("list_close_blockers", month)).total, 3);
  await ok("resolve_import_rows", { job_id: started.job_id, all: "claim" });
  await ok("trigger_payment_matching", { auto_match: true });
  const reconciliation = {
    reconciliation_id: (await ok("start_reconciliation", { ...file, end_date: "2026-03-31" })).id,
  };
  await ok("bulk_approve_matches", { ...reconciliation, min_score: 75 });
  await ok("complete_reconciliation", reconciliation);
  const { package_id } = await finished(books.client, await ok("trigger_month_end_close", month));

  const pack = await fetch((await ok("get_month_end_package", { package_id })).files[0].download_url);
  assert.equal(pack.headers.get("content-disposition"), 'attachment; filename="month-end-2026-03.pdf"');
  await assertClosed(books, Buffer.from(await pack.arrayBuffer()));
});

test("in the browser", async () => {
  const books = await setUp("Bo");
  const page = await signedInDevice(server, { viewport: PHONE }, books.user);
  const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();
  const see = (text) => page.getByText(text).first().waitFor();
  const unfold = (name) => page.locator("summary", { hasText: name }).click();
  const pressLike = (name) => page.getByRole("button", { name }).first().click();
  const file = { name: "märz.csv", mimeType: "text/csv", buffer: Buffer.from(STATEMENT, "latin1") };

  await page.goto(`${server.url}/books/${books.business}/rules`);
  for (const [text, label] of [
    ["cloud hosting", "Software"],
    ["müller", "Office"],
  ]) {
    await unfold("Add a rule");
    await page.getByLabel("The description contains").fill(text);
    await page.getByLabel("Category").first().selectOption({ label });
    await press(page, "Add rule");
    await page.getByRole("link", { name: text }).waitFor();
  }
  await inspect(page, "month-rules");

  await follow("Import");
  await inspect(page, "month-import");
  await page.getByLabel("Drop a CSV").setInputFiles(file);
  await see("order of day and month");
  await inspect(page, "month-question");
  await page.getByLabel("order of day and month").selectOption("DD/MM/YYYY");
  await see("2 Mar 2026 to 12 Mar 2026");
  await unfold("Change how it is read");
  await inspect(page, "month-preview");
  await press(page, "Import");
  await see("See the lines");
  await inspect(page, "month-held");
  await pressLike(/^Same as.*Rent/);
  await see("No row is held any longer");

  await follow("Bank");
  await follow("Matches");
  await press(page, "Match payments");
  await see("Score 100");
  await inspect(page, "month-matches");
  await pressLike(/^Accept/);
  await see("No suggestions are waiting");

  await follow("Reconcile");
  await unfold("Reconcile a statement");
  await page.getByLabel("Statement ends").fill("2026-03-31");
  await page.getByLabel("The statement's file").setInputFiles(file);
  await inspect(page, "month-reconcile");
  await press(page, "Start");
  await see("Difference");
  await inspect(page, "month-reconciliation");
  await pressLike(/^Approve all/);
  await press(page, "Complete");
  await see("Completed");

  await follow("Reports");
  await follow("Month end");
  await page.getByLabel("Month").selectOption("2026-03-31");
  await press(page, "Show");
  await see("Ready to close");
  await inspect(page, "month-checklist");
  await press(page, "Close March 2026");
  await see("Report packs");
  await inspect(page, "month-closed");
  const [download] = await Promise.all([page.waitForEvent("download"), follow("PDF")]);
  await assertClosed(books, await readFile(await download.path()));

  await books.client.ok("create_business", { name: "Second client" });
  const owner = await server.client("Scripts", { user: books.user, kind: "cli", areas: ["books"] });
  const add_client_ids = (await owner.ok("list_my_businesses")).items.map(({ id }) => id);
  await owner.ok("save_firm", { name: "Bo & Co", add_client_ids });
  await follow("Books");
  await page.getByRole("link", { name: "Bo & Co" }).click();
  await see("€1,841.00");
  await inspect(page, "month-firm");
});

test("an overdue invoice becomes a task by itself, and paying it completes that", async () => {
  const { user, client, invoice_id } = await setUp("Cy");
  const owner = await server.client("Scripts", { user, kind: "cli", areas: ["plan", "books"] });
  await owner.ok("set_plan_proposals", { enabled: true });
  const task = async () =>
    (await owner.ok("search", { query: "INV-0001" })).results.find(({ url }) => url.includes("/tasks/"));
  await until(task);
  const taskId = `#${(await task()).url.split("/").at(-1)}`;
  await owner.ok("accept_proposal", { taskId });
  await client.ok("mark_invoice_paid", { invoice_id });
  await until(async () => (await owner.ok("get_task", { taskId })).task.status === "done");
});
