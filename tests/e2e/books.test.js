// The books on workerd, through the official MCP client and under simultaneous calls.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fillBooks } from "../../scripts/demo/books.ts";
import { LEGACY, MODERN, official } from "./support/official.js";
import { NO_LIMITS, startServer, times } from "./support/server.js";

const server = await startServer(NO_LIMITS);

async function newcomer(name) {
  return server.client("Claude", {
    user: await server.admin("add-user", { name }),
    areas: ["plan", "books"],
  });
}

async function openInvoice({ ok }, amount_cents) {
  const customer_id = (await ok("create_customer", { name: "Acme" })).id;
  return (
    await ok("finalize_invoice", {
      invoice_id: (await ok("create_invoice", { customer_id, amount_cents })).id,
    })
  ).id;
}

function pick(object, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, object[name]])), expected);
}

test("the worked month gives every figure to the cent", async (t) => {
  const books = await official(t, await newcomer("March"), "/mcp/all", MODERN);
  await fillBooks(books);
  const [end, march] = [{ as_of: "2026-03-31" }, { start_date: "2026-03-01", end_date: "2026-03-31" }];
  const trial = await books.ok("get_trial_balance", end);
  const side = (field) =>
    Object.fromEntries(trial.rows.filter((row) => row[field]).map((row) => [row.name, row[field]]));
  assert.deepEqual(side("debit_cents"), {
    Checking: 534_601,
    Savings: 200_000,
    "Accounts Receivable": 105_570,
    Equipment: 360_000,
    Returns: 10_000,
    "Bank Fees": 2400,
    Rent: 120_000,
    Software: 9000,
    Office: 25_000,
    Depreciation: 10_000,
    "Uncategorized Expense": 1999,
  });
  assert.deepEqual(side("credit_cents"), {
    "Accumulated Depreciation": 10_000,
    "Accounts Payable": 25_000,
    Card: 3000,
    "Tax Payable": 12_237,
    "Retained Earnings": 50_000,
    "Opening Balances": 1_000_000,
    Sales: 278_333,
  });
  pick(trial, { total_debit_cents: 1_378_570, total_credit_cents: 1_378_570 });
  pick(await books.ok("get_pnl_report", march), {
    total_revenue_cents: 268_333,
    total_expenses_cents: 168_399,
    net_profit_cents: 99_934,
  });
  const cash = await books.ok("get_pnl_report", { ...march, basis: "cash" });
  pick(cash.revenue[0], { name: "Sales", amount_cents: 212_379 });
  pick(cash, { unapplied_receipts_cents: 5000, total_expenses_cents: 143_399, net_profit_cents: 73_980 });
  pick(await books.ok("get_balance_sheet", end), {
    total_assets_cents: 1_190_171,
    total_liabilities_cents: 40_237,
    retained_earnings_cents: 50_000,
    current_year_profit_cents: 99_934,
  });
  pick(await books.ok("get_cash_flow", march), {
    opening_cash_cents: 1_000_000,
    operating_cents: 94_601,
    investing_cents: -360_000,
    closing_cash_cents: 734_601,
  });
  const { contacts, total_cents } = await books.ok("get_ar_snapshot", end);
  pick(contacts[0], { name: "Acme", days_1_30_cents: 60_570 });
  pick(contacts[1], { name: "Cedar", days_61_90_cents: 50_000 });
  pick(contacts[2], { name: "Dune", unapplied_cents: -5000 });
  assert.equal(total_cents, 105_570);
  pick(await books.ok("get_aged_payables", end), { current_cents: 25_000, total_cents: 25_000 });
  assert.equal((await books.ok("verify_books")).ok, true);

  const { content, download_url } = await books.ok("export_dataset", { format: "beancount" });
  assert.match(content, /Assets:1100-Accounts-Receivable +1713\.95 USD/);
  assert.equal(await (await fetch(download_url)).text(), content);
});

test("a client that calls only the tools listed at /mcp gets from no business to a paid invoice", async (t) => {
  const { call, ok } = await official(t, await newcomer("Listed"), "/mcp", LEGACY);
  const ask = async (query, args) => {
    const [{ name, run_with }] = (await ok("search_tools", { query })).tools;
    return run_with === name ? ok(name, args) : ok(run_with, { name, arguments: args });
  };
  assert.match((await call("get_daily_brief")).how_to_fix, /create_business/);
  await ask("set up a new company", { name: "Fern Studio", currency: "EUR" });
  const customer = await ask("add a client", { name: "Acme" });
  const { id: invoice_id } = await ok("create_invoice", {
    customer_id: customer.id,
    line_items: [{ description: "Work", unit_price_cents: 25_000 }],
  });
  assert.match((await call("mark_invoice_paid", { invoice_id })).how_to_fix, /finalize_invoice/);
  await ask("finalize the invoice", { invoice_id });
  pick(await ok("mark_invoice_paid", { invoice_id }), {
    number: "INV-0001",
    status: "paid",
    balance_cents: 0,
  });
  assert.equal((await ask("are we profitable?", {})).net_profit_cents, 25_000);
});

test("a declined confirmation saves nothing, an accepted one runs once, and its state serves nothing else", async (t) => {
  const plain = await newcomer("Careful");
  await plain.ok("create_business", { name: "Fern Studio" });
  const invoice_id = await openInvoice(plain, 25_000);
  const sent = [];
  const recording = (url, init) => {
    sent.push(init);
    return fetch(url, init);
  };
  const asking = await official(
    t,
    plain,
    "/mcp",
    { ...MODERN, capabilities: { elicitation: { form: {} } } },
    { fetch: recording },
  );
  const [questions, replies] = [
    [],
    [{ action: "decline" }, { action: "accept", content: { confirm: true } }],
  ];
  asking.client.setRequestHandler("elicitation/create", ({ params }) => {
    questions.push(params.message);
    return replies.shift();
  });
  const balance = async () => (await plain.ok("get_invoice", { invoice_id })).balance_cents;
  const payment = { invoice_id, amount_cents: 10_000 };

  assert.deepEqual(await asking.ok("mark_invoice_paid", payment), { approved: false });
  const declined = sent.at(-1);
  assert.match(questions[0], /Dr Undeposited Funds \$100\.00, Cr Accounts Receivable \$100\.00/);
  assert.equal(await balance(), 25_000);
  assert.equal((await asking.ok("mark_invoice_paid", payment)).balance_cents, 15_000);

  const accepted = sent.at(-1);
  const again = async (request, change) => {
    const message = JSON.parse(request.body);
    Object.assign(message.params, change);
    const response = await fetch(`${server.url}/mcp`, {
      method: "POST",
      headers: request.headers,
      body: JSON.stringify(message),
    });
    return response.json();
  };
  const yes = { inputResponses: { approve: { action: "accept", content: { confirm: true } } } };
  const { requestState } = (await again(accepted, { requestState: undefined })).result;
  for (const [request, change] of [
    [accepted, {}],
    [declined, yes],
    [accepted, { requestState: `${requestState}0` }],
    [accepted, { requestState, arguments: { ...payment, amount_cents: 15_000 } }],
  ]) {
    assert.equal((await again(request, change)).error.code, -32602);
  }
  assert.equal(await balance(), 15_000);
  const racing = await times(5, () => again(accepted, { requestState }));
  assert.deepEqual([racing.filter(({ result }) => result).length, await balance()], [1, 5000]);
});

test("20 simultaneous payments never overpay one invoice, and numbers stay gapless", async () => {
  const owner = await newcomer("Busy");
  await owner.ok("create_business", { name: "Fern Studio" });
  const { ledger_id } = await owner.ok("create_bank_account", { name: "Checking" });
  const invoice_id = await openInvoice(owner, 10_000);
  const { issue_date: date, customer_id } = await owner.ok("get_invoice", { invoice_id });
  const payments = await times(20, () => owner.call("mark_invoice_paid", { invoice_id, amount_cents: 1500 }));
  assert.equal(payments.filter(({ error }) => !error).length, 6);

  const items = Array(20).fill({ date, amount_cents: 700, description: "Deposit" });
  const lines = (await owner.ok("create_transactions", { ledger_id, items })).items;
  await times(20, (n) => owner.call("link_invoice_payment", { invoice_id, transaction_id: lines[n].id }));
  const received = (await owner.ok("list_invoice_payments", { invoice_id })).items;
  assert.equal(
    received.reduce((sum, payment) => sum + payment.amount_cents, 0),
    10_000,
  );
  assert.equal((await owner.ok("get_uncategorized_summary")).total_cents, 20 * 700 - 10_000);

  // Each draft is finalized twice at once, and the empty ones are refused.
  const draft = (_, n) => ({ customer_id, line_items: [{ description: "Work", unit_price_cents: n % 5 }] });
  const drafts = (await owner.ok("bulk_create_invoices", { items: Array.from({ length: 25 }, draft) })).items;
  const finalized = await times(50, (n) => owner.call("finalize_invoice", { invoice_id: drafts[n % 25].id }));
  assert.deepEqual(
    finalized.flatMap(({ number }) => number ?? []).sort(),
    Array.from({ length: 20 }, (_, n) => `INV-${`${n + 2}`.padStart(4, "0")}`),
  );
  assert.equal((await owner.ok("verify_books")).ok, true);
});
