// Some months of a small studio's books. The business has its first bank account already.

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

/** Gives the ids of one record of each kind. */
export async function fillBooks(client) {
  const make = async (tool, fields) => (await client.ok(tool, fields)).id;
  const addLine = async (ledger_id, days, amount_cents, description) => {
    const items = [{ date: daysAgo(days), amount_cents, description }];
    return (await client.ok("create_transactions", { ledger_id, items })).items[0].id;
  };
  const addInvoice = async (customer_id, days, unit_price_cents) => {
    const line_items = [{ description: "Design retainer", unit_price_cents, tax_rate: 8.25 }];
    const invoice_id = await make("create_invoice", { customer_id, issue_date: daysAgo(days), line_items });
    return make("finalize_invoice", { invoice_id });
  };
  await make("create_bank_account", { name: "Business card", kind: "card" });
  const customer = await make("create_customer", { name: "Birch & Daughters", email: "ap@birch.example" });
  const cedar = await make("create_customer", { name: "Cedar Hotel Group" });
  const vendor_id = await make("create_vendor", { name: "Riverside Print Works" });

  for (const [month, fee] of [5200, 6900, 1400, 4800, 7400, 3900, 900, 5600, 4100].entries()) {
    const days = 30 * month + 2;
    const invoice_id = await addInvoice(month % 2 ? cedar : customer, days + 12, fee * 100);
    if (![0, 1, 3].includes(month)) {
      const transaction_id = await addLine("1000", days, Math.round(fee * 108.25), "CLIENT TRANSFER");
      await make("link_invoice_payment", { invoice_id, transaction_id });
    }
    const transaction_id = await addLine("1000", days, -185_000, "MILL LANE PROPERTIES RENT");
    await make("categorize_transaction", { transaction_id, ledger_id: "6100" });
  }
  const invoice = await addInvoice(customer, 70, 210_000);
  await make("mark_invoice_paid", { invoice_id: invoice, amount_cents: 100_000 });
  const credit_memo_id = await make("create_credit_memo", { customer_id: customer, amount_cents: 15_000 });
  const credit = await make("issue_credit_memo", { credit_memo_id });

  const paper = { vendor_id, ledger_id: "6300", issue_date: daysAgo(26) };
  const bill = await make("create_bill", { ...paper, number: "R-2291", amount_cents: 64_020 });
  await make("approve_bill", { bill_id: bill });
  await make("mark_bill_received", { bill_id: bill });
  await make("create_bill", { ...paper, number: "R-2310", amount_cents: 18_900 });
  await addLine("2100", 1, -4_599, "FIGMA MONTHLY");
  await addLine("2100", 0, 30_000, "PAYMENT RECEIVED, THANK YOU");
  const line = await addLine("1000", 1, -30_000, "CARD REPAYMENT");
  const entry = await make("create_journal_entry", {
    description: "Depreciation of the plotter",
    line_entries: [
      { ledger_id: "6800", debit_credit: "debit", amount_cents: 10_000 },
      { ledger_id: "1590", debit_credit: "credit", amount_cents: 10_000 },
    ],
  });
  return { customer, invoice, credit, bill, line, entry };
}
