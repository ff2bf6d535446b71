// What is timed of the books. A row gives its tool's arguments, having first made whatever they name.

import { day } from "../data.ts";
import { AMOUNT, entry, type Form, type Keeper } from "./keeper.ts";

export type BooksRow = (books: Keeper, n: number) => object | Promise<object>;

const FORMS: Form[] = ["invoice", "bill", "credit_memo", "vendor_credit"];
const CREDITS = [
  ["credit_memo", "invoice"],
  ["vendor_credit", "bill"],
] as const;
const LAST_MONTH = { start_date: day(-30), end_date: day(0) };
const LAST_YEAR = { start_date: day(-365), end_date: day(0) };

/** Its tool is the first word of its name. */
function same(names: string, row: BooksRow = () => ({})): Record<string, BooksRow> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, row]));
}

function twenty<T>(make: (index: number) => T | Promise<T>): Promise<T[]> {
  return Promise.all(Array.from({ length: 20 }, (_, index) => make(index)));
}

async function first(books: Keeper, list: string, argument: string): Promise<object> {
  return { [argument]: (await books.call(list, { limit: 1 })).items[0].id };
}

/** They come first, so that each sees the books as they were seeded. */
export const READS: Record<string, BooksRow> = {
  ...same("get_trial_balance get_balance_sheet"),
  ...same(
    "get_pnl_report get_cash_flow get_tax_report get_financial_overview get_top_expenses compare_periods",
    () => LAST_YEAR,
  ),
  "get_pnl_report cash": () => ({ ...LAST_YEAR, basis: "cash" }),
  ...same(`get_ar_snapshot get_ap_snapshot get_aged_payables get_daily_brief get_uncategorized_summary
    get_payment_priority_suggestions get_profit_trends get_business_info list_ledgers list_accounting_periods
    list_bank_accounts get_bank_balances list_transactions list_customers list_vendors list_invoices list_bills
    list_invoice_payments list_bill_payments get_invoice_create_requirements get_activity_feed get_user_activity`),
  ...same("get_cash_flow_totals get_transaction_summary", () => LAST_MONTH),
  "get_top_expenses by vendor": () => ({ ...LAST_MONTH, group_by: "vendor" }),
  "list_invoices overdue": () => ({ overdue: true }),
  list_journal_entries: () => ({}),
  get_ledger: () => ({ ledger_id: "6100" }),
  get_general_ledger: () => ({ ledger_id: "1000", ...LAST_MONTH }),
  get_journal_entry: (books) => first(books, "list_journal_entries", "journal_entry_id"),
  get_transaction: (books) => first(books, "list_transactions", "transaction_id"),
  get_invoice: (books) => first(books, "list_invoices", "invoice_id"),
  get_bill: (books) => first(books, "list_bills", "bill_id"),
  get_entity_audit_trail: (books) => first(books, "list_invoices", "entity_id"),
  ...same("get_customer get_customer_balance get_customer_statement", (books) => ({
    customer_id: books.customer,
  })),
  ...same("get_vendor get_vendor_balance", (books) => ({ vendor_id: books.vendor })),
  search_entities: () => ({ query: "customer 10" }),
};

/** They take no business_id. */
export const ACROSS: Record<string, BooksRow> = {
  ...same("list_my_businesses list_mcp_capabilities list_auto_approvals"),
  find_business: () => ({ name: "bench" }),
  search_tools: () => ({ query: "write off this invoice" }),
  "search in the books": () => ({ query: "customer 10" }),
  "fetch from the books": (books) => ({ id: `customer:${books.customer}` }),
};

export const CHANGES: Record<string, BooksRow> = {
  create_journal_entry: () => entry(2),
  reverse_journal_entry: async (books) => ({
    journal_entry_id: (await books.call("create_journal_entry", entry(2))).id,
  }),
  "create_transactions 20": async () => ({
    ledger_id: "1000",
    items: await twenty((index) => ({ date: day(-1), amount_cents: -1 - index, description: "Corner shop" })),
  }),
  categorize_transaction: async (books) => ({ ...(await books.line(-700)), ledger_id: "6200" }),
  update_transaction: async (books) => ({ ...(await books.line(-700)), notes: "Lunch" }),
  void_transaction: (books) => books.line(-700),
  ...same("mark_reviewed mark_transactions_reconciled", async (books) => ({
    transaction_ids: [(await books.line(-700)).transaction_id],
  })),
  ...same("create_customer create_vendor", (_, n) => ({ name: `New ${n}` })),
  update_customer: (books, n) => ({ customer_id: books.customer, terms_days: n }),
  update_vendor: (books, n) => ({ vendor_id: books.vendor, terms_days: n }),
  ...Object.fromEntries(
    FORMS.map((form): [string, BooksRow] => [`create_${form}`, (books) => books.contents(form)]),
  ),
  update_invoice: async (books) => ({ ...(await books.draft("invoice")), notes: "Thank you" }),
  update_bill: async (books) => ({ ...(await books.draft("bill")), notes: "Checked" }),
  ...same("delete_invoice finalize_invoice", (books) => books.draft("invoice")),
  ...same("void_invoice write_off_invoice mark_invoice_paid", (books) => books.posted("invoice")),
  ...same("cancel_bill mark_bill_paid", (books) => books.posted("bill")),
  approve_bill: (books) => books.draft("bill"),
  mark_bill_received: async (books) => ({
    bill_id: (await books.call("approve_bill", await books.draft("bill"))).id,
  }),
  link_invoice_payment: async (books) => ({
    ...(await books.posted("invoice")),
    ...(await books.line(AMOUNT)),
  }),
  link_bill_payment: async (books) => ({ ...(await books.posted("bill")), ...(await books.line(-AMOUNT)) }),
  unlink_payment: async (books) => ({
    payment_id: (await books.call("mark_invoice_paid", await books.posted("invoice"))).payment_id,
  }),
  "bulk_create_invoices 20": async (books) => ({ items: await twenty(() => books.contents("invoice")) }),
  "bulk_update_invoices 20": async (books) => ({
    items: await twenty(async () => ({ ...(await books.draft("invoice")), notes: "Hello" })),
  }),
  "bulk_mark_invoices_paid 20": async (books) => ({ items: await twenty(() => books.posted("invoice")) }),
  ...Object.fromEntries(
    CREDITS.flatMap(([credit, debt]): [string, BooksRow][] => {
      const both = async (books: Keeper): Promise<object> => ({
        ...(await books.posted(credit)),
        ...(await books.posted(debt)),
      });
      const applied = async (books: Keeper): Promise<object> => ({
        [`${credit}_id`]: (await books.call(`apply_${credit}`, await both(books))).id,
      });
      return [
        [`issue_${credit}`, (books) => books.draft(credit)],
        [`void_${credit}`, (books) => books.posted(credit)],
        [`apply_${credit}`, both],
        [`unapply_${credit}`, applied],
        [`list_${credit}s`, () => ({})],
        [`get_${credit}`, (books) => first(books, `list_${credit}s`, `${credit}_id`)],
      ];
    }),
  ),
  refund_credit: async (books) => ({
    credit_id: Object.values(await books.posted("credit_memo"))[0],
    ...(await books.line(-AMOUNT)),
  }),
  call_read_tool: () => ({ name: "get_trial_balance" }),
  call_write_tool: (_, n) => ({ name: "create_customer", arguments: { name: `Through ${n}` } }),
  update_business: (_, n) => ({ address: `${n} Example Street` }),
  set_business_member: (_, n) => ({ user: "Colleague", role: n % 2 ? "viewer" : "member" }),
  set_opening_balances: (_, n) => ({
    date: day(-2000),
    rows: [{ ledger_id: "1500", debit_credit: "debit", amount_cents: 1 + n }],
  }),
  update_ledger: (_, n) => ({ ledger_id: "6100", name: `Rent ${n}` }),
  create_ledger: (_, n) => ({ code: `7${n}`, name: "Other", type: "expense" }),
  create_bank_account: (_, n) => ({ name: `Account ${n}` }),
};

/** The last day of a month that is so many before this one. */
export function monthEnd(ago: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - ago + 1, 0)).toISOString().slice(0, 10);
}

/** They read the whole books, or lock a part of them, and so are run only a few times. */
export const SELDOM: Record<string, BooksRow> = {
  ...same("verify_books export_dataset analyze_audit_log"),
  close_period: (_, n) => ({ period_end: monthEnd(20 - n) }),
  reopen_period: (_, n) => ({ period_end: monthEnd(19 + n), reason: "A late bill" }),
};
