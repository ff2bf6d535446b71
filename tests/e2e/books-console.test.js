// The books in the console, as their owner keeps them.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { openDevice, PHONE, press, signedInDevice } from "./support/browser.js";
import { inspect } from "./support/inspect.js";
import { fillBooks } from "./support/sample-books.js";
import { NO_LIMITS, startServer } from "./support/server.js";

const server = await startServer(NO_LIMITS);
const page = await signedInDevice(server, { viewport: PHONE });
const agent = await server.client("Claude", { areas: ["books"] });

const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();
const see = (text) => page.getByText(text).first().waitFor();
const unfold = (name) => page.locator("summary", { hasText: name }).click();
let home;

test("from no business to a paid invoice, and from a statement down to its entry", async () => {
  await follow("Books");
  await see("Keep a business's books");
  await inspect(page, "books-none");
  await page.getByLabel("Business name").fill("Fern Studio");
  await press(page, "Create business");
  await see("Your books are ready");
  home = page.url().split("?")[0];
  await inspect(page, "books-first-day");

  await page.getByText("Add your address").click();
  await page.getByLabel("Address").fill("12 Mill Lane\nPortland, OR 97201");
  await page.getByLabel("Tax ID").fill("93-1234567");
  await page.getByLabel("How to pay").fill("Bank transfer to Cascade Bank, account 000123456.");
  await press(page, "Save");
  await see("Saved.");

  await follow("Sales");
  await follow("New invoice");
  await see("First, who is it for?");
  await page.getByLabel("Name").fill("Acme Garden Supply");
  await page.getByLabel("Address").fill("400 Orchard Road\nSalem, OR 97301");
  await press(page, "Add customer");
  await see("Items");
  const items = [
    { Description: "Brand identity", Quantity: "1", Price: "$1,234.50", "Tax, %": "8,25" },
    { Description: "Workshop, by the hour", Quantity: "2,5", Price: "80" },
  ];
  for (const [index, item] of items.entries()) {
    if (index > 0) await press(page, "Add a line");
    for (const [label, text] of Object.entries(item))
      await page.getByRole("textbox", { name: label, exact: true }).last().fill(text);
  }
  await inspect(page, "books-new-invoice");
  await press(page, "Save draft");
  await see("$1,536.35");
  await inspect(page, "books-draft");
  await press(page, "Finalize");
  await see("Invoice INV-0001");
  const invoice = page.url().split("?")[0];
  await unfold("Mark paid");
  await press(page, "Record payment");
  await see("Waits for its bank line");

  await follow("Bank");
  await unfold("Add an account");
  await page.getByLabel("Account name").fill("Checking");
  await press(page, "Add account");
  await unfold("Add a line");
  await page.getByLabel("Description").fill("ACME GARDEN ACH");
  await page.getByLabel("Money in").fill("1.506,35");
  await press(page, "Add line");
  await page.getByLabel("Category of ACME").selectOption("Sales");
  await press(page, "Save ACME GARDEN ACH");
  await see("would count it twice");
  await inspect(page, "books-duplicate");
  await follow("this record");
  await unfold("Link a bank line");
  await page.getByLabel("Fee taken").fill("30");
  await press(page, "Link");
  await see("Linked.");
  assert.equal(await page.locator("header .tag").textContent(), "Paid");
  await inspect(page, "books-paid");

  await follow("Printable copy");
  await see("Tax at 8.25% on $1,234.50");
  await inspect(page, "books-printable");
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.locator(":is(nav, button):visible").count(), 0);
  assert.match(await page.locator("main").innerText(), /^Invoice\nFern Studio\n12 Mill Lane/);
  if (process.env.SCREENSHOTS) await page.pdf({ path: join(process.env.SCREENSHOTS, "books-invoice.pdf") });
  await page.emulateMedia({ media: "screen" });

  await follow("Reports");
  assert.match(await page.getByRole("row", { name: "Net profit" }).innerText(), /\$1,404\.50/);
  await follow("$1,434.50");
  assert.match(await page.getByRole("row", { name: "Closing balance" }).innerText(), /\$1,434\.50/);
  await follow("Invoice INV-0001, Acme Garden Supply");
  assert.match(await page.getByRole("row", { name: "Tax Payable" }).innerText(), /\$101\.85/);
  await follow("What it was posted for");
  await page.waitForURL(invoice);

  await page.goto(`${home}/settings`);
  const [download] = await Promise.all([page.waitForEvent("download"), follow("Download the journal")]);
  assert.match(await readFile(await download.path(), "utf8"), /Assets:1000-Checking +1506\.35 USD/);
});

test("an open page shows what an agent does to its business", async () => {
  await page.goto(`${home}/vendors`);
  await agent.ok("create_vendor", { name: "Night Owl Couriers" });
  await see("Night Owl Couriers");
});

test("the other pages are accessible and fit the screen", async () => {
  const made = await fillBooks(agent);
  const owner = await server.client("Scripts", { kind: "cli" });
  await owner.ok("set_tool_policy", { apiKeyId: agent.id, toolName: "mark_bill_paid", rule: "ask" });
  await agent.call("mark_bill_paid", { bill_id: made.bill });
  const reports = "profit balance-sheet cash-flow trial-balance tax receivables payables".split(" ");
  const lists = "bank invoices customers entries accounts settings people months audit anomalies".split(" ");
  const paths = {
    overview: "",
    ...Object.fromEntries(lists.map((name) => [name, `/${name}`])),
    ...Object.fromEntries(reports.map((name) => [name, `/reports/${name}`])),
    ...Object.fromEntries(Object.entries(made).map(([name, id]) => [name, `/records/${id}`])),
    statement: `/records/${made.customer}/statement`,
    ledger: "/accounts/1000",
    "new-bill": "/bills/new",
    "new-entry": "/entries/new",
    search: "/search?query=birch",
  };
  for (const [name, path] of Object.entries(paths)) {
    assert.equal((await page.goto(home + path)).status(), 200, name);
    for (const summary of await page.locator("summary").all()) await summary.click();
    await inspect(page, `books-${name}`);
  }
  await page.goto(`${server.url}/inbox`);
  await page.getByRole("row", { name: "Accounts Payable" }).waitFor();
  await inspect(page, "books-inbox");
});

test("someone who is invited joins, and sees the books", async () => {
  await page.goto(`${home}/people`);
  await page.getByLabel("Their name").fill("Robin");
  await page.getByLabel("Their role").selectOption("Viewer");
  await press(page, "Make a link");
  const guest = await openDevice();
  await guest.goto(await page.locator(".copyable pre").textContent());
  await inspect(guest, "books-invitation");
  await press(guest, "Create my account");
  await guest.getByText("Needs attention").waitFor();
  await page.goto(`${home}/audit`);
  await see("Member Robin");
});
