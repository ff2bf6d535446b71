// A small studio's March 2026, which has most of what happens in books. docs/books.md gives its figures.

import type { Tools } from "./tools.ts";

const [CHECKING, SAVINGS, CARD] = ["1000", "1001", "2100"];

/** The caller must have no business yet. Gives the new one's id. */
export async function fillBooks(tools: Tools): Promise<string> {
  const make = async (name: string, args: object): Promise<string> => (await tools.ok(name, args)).id;
  const line = async (
    ledger_id: string,
    day: string,
    amount_cents: number,
    description: string,
  ): Promise<string> => {
    const items = [{ date: `2026-${day}`, amount_cents, description }];
    return (await tools.ok("create_transactions", { ledger_id, items })).items[0].id;
  };
  const file = (transaction_id: string, ledger_id: string): Promise<string> =>
    make("categorize_transaction", { transaction_id, ledger_id });
  const item = (description: string, unit_price_cents: number, more = {}): object => ({
    description,
    unit_price_cents,
    ...more,
  });
  const invoice = async (
    customer_id: string,
    issue_date: string,
    line_items: object[],
    more = {},
  ): Promise<string> =>
    make("finalize_invoice", {
      invoice_id: await make("create_invoice", { customer_id, issue_date, line_items, ...more }),
    });
  const bill = async (
    vendor_id: string,
    issue_date: string,
    number: string,
    only: object,
  ): Promise<string> => {
    const bill_id = await make("create_bill", { vendor_id, issue_date, number, line_items: [only] });
    await make("approve_bill", { bill_id });
    return make("mark_bill_received", { bill_id });
  };
  const link = (invoice_id: string, transaction_id: string, more = {}): Promise<string> =>
    make("link_invoice_payment", { invoice_id, transaction_id, ...more });

  const business = await make("create_business", {
    name: "Sample Studio",
    currency: "USD",
    address: "1 Example Street\nSpringfield",
    payment_instructions: "By bank transfer, quoting the invoice number.",
  });
  const opening_date = "2026-02-28";
  await make("create_bank_account", { name: "Checking", opening_date, opening_balance_cents: 1_000_000 });
  await make("create_bank_account", { name: "Savings", opening_date });
  await make("create_bank_account", { name: "Card", kind: "card", opening_date });
  const contacts = [];
  for (const name of ["Acme", "Birch", "Cedar", "Dune"])
    contacts.push(await make("create_customer", { name }));
  for (const name of ["Elm Properties", "Folio Supplies"])
    contacts.push(await make("create_vendor", { name }));
  const [acme, birch, cedar, dune, landlord, stationer] = contacts;
  await invoice(cedar, "2025-12-15", [item("Logo", 50_000)]);

  await file(await line(CHECKING, "03-01", -360_000, "Workstation"), "1500");
  const tax_rate = 8.25;
  const work = [
    item("Design, by the hour", 15_000, { quantity: 10, tax_rate }),
    item("Support, by the hour", 3333, { quantity: 2.5, tax_rate }),
  ];
  const first = await invoice(acme, "2026-03-02", work, { due_date: "2026-03-17" });
  const rent = await bill(
    landlord,
    "2026-03-03",
    "R-0326",
    item("Rent for March", 120_000, { ledger_id: "6100" }),
  );
  await make("link_bill_payment", {
    bill_id: rent,
    transaction_id: await line(CHECKING, "03-06", -120_000, "Elm Properties"),
  });

  // Marked paid first. The deposit then clears that payment, less the processor's fee.
  const second = await invoice(birch, "2026-03-05", [item("Brochure", 80_000)]);
  await make("mark_invoice_paid", { invoice_id: second, paid_on: "2026-03-09" });
  await link(second, await line(CHECKING, "03-11", 77_600, "Card processor payout"), { fee_cents: 2400 });

  // Categorised by mistake. Linking it replaces the category.
  const deposit = await line(CHECKING, "03-12", 100_000, "Acme, part payment");
  await file(deposit, "4000");
  await link(first, deposit);

  for (let seat = 0; seat < 2; seat++)
    await file(await line(CARD, "03-14", -4500, "Design software"), "6200");
  const credit_memo_id = await make("create_credit_memo", {
    customer_id: acme,
    issue_date: "2026-03-16",
    reason: "pricing_error",
    line_items: [item("Agreed discount", 10_000, { tax_rate })],
  });
  await make("issue_credit_memo", { credit_memo_id });
  await make("apply_credit_memo", { credit_memo_id, invoice_id: first, date: "2026-03-16" });
  await file(await line(CHECKING, "03-18", -200_000, "To savings"), SAVINGS);
  await file(await line(SAVINGS, "03-19", 200_000, "From checking"), CHECKING);

  const paper = await bill(
    stationer,
    "2026-03-20",
    "8841",
    item("Paper and ink", 30_000, { ledger_id: "6300" }),
  );
  const returned = {
    vendor_id: stationer,
    issue_date: "2026-03-21",
    amount_cents: 5000,
    ledger_id: "6300",
    reason: "returned_goods",
  };
  const vendor_credit_id = await make("create_vendor_credit", returned);
  await make("issue_vendor_credit", { vendor_credit_id });
  await make("apply_vendor_credit", { vendor_credit_id, bill_id: paper, date: "2026-03-21" });

  const third = await invoice(dune, "2026-03-23", [item("Poster", 40_000)]);
  await link(third, await line(CHECKING, "03-25", 45_000, "Dune"), { overpayment: "credit" });
  await file(await line(CHECKING, "03-26", -6000, "Card repayment"), CARD);
  await file(await line(CARD, "03-26", 6000, "Payment received"), CHECKING);
  const mistake = await invoice(birch, "2026-03-27", [item("Brochure, second printing", 25_000)]);
  await make("void_invoice", { invoice_id: mistake, date: "2026-03-28", reason: "The order was canceled." });
  await line(CHECKING, "03-30", -1999, "Corner shop");
  await make("create_journal_entry", {
    date: "2026-03-31",
    description: "Depreciation for March",
    line_entries: [
      { ledger_id: "6800", debit_credit: "debit", amount_cents: 10_000 },
      { ledger_id: "1590", debit_credit: "credit", amount_cents: 10_000 },
    ],
  });
  await link(first, await line(CHECKING, "04-02", 60_570, "Acme, the rest"));
  return business;
}
