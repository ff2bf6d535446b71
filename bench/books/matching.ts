// What is timed of matching, rules and receipts.

import { day } from "../data.ts";
import { AMOUNT, type Keeper } from "./keeper.ts";
import type { BooksRow } from "./rows.ts";

/** A merchant key has no digits. */
function merchant(verb: string, n: number): { counterparty: string } {
  return { counterparty: `${verb} ${String(n).replace(/\d/g, (digit) => "abcdefghij"[Number(digit)])}` };
}

async function withLines(books: Keeper, named: { counterparty: string }): Promise<object> {
  const line = { date: day(-1), amount_cents: -701, description: named.counterparty };
  await books.call("create_transactions", { ledger_id: "1000", items: Array(20).fill(line) });
  return named;
}

async function withDefault(books: Keeper, named: object): Promise<object> {
  await books.call("create_counterparty_default", { ...named, ledger_id: "6200" });
  return named;
}

async function pair(books: Keeper): Promise<object> {
  return { document_id: Object.values(await books.posted("invoice"))[0], ...(await books.line(AMOUNT)) };
}

const RECEIPT = { filename: "receipt.txt", content: "Paper" };

export const MATCHING_READS: Record<string, BooksRow> = {
  get_transaction_suggested_matches: async (books) => ({
    transaction_id: (await books.call("list_transactions", { limit: 1 })).items[0].id,
  }),
  get_bulk_suggested_matches: () => ({}),
  search_counterparty_registry: () => ({}),
  export_counterparty_audit: () => ({ start_date: day(-30) }),
  list_counterparty_defaults: () => ({}),
  list_bank_rules: () => ({}),
  list_subscriptions: () => ({}),
  get_receipt_coverage: () => ({ start_date: day(-30) }),
};

export const MATCHING_CHANGES: Record<string, BooksRow> = {
  trigger_payment_matching: async (books) => ({
    transaction_ids: [(await books.line(AMOUNT)).transaction_id],
  }),
  accept_payment_suggestion: pair,
  reject_payment_suggestion: pair,
  match_transaction: async (books) => ({
    ...(await books.line(2 * AMOUNT)),
    allocations: [
      { ...(await books.posted("invoice")), amount_cents: AMOUNT },
      { ...(await books.posted("invoice")), amount_cents: AMOUNT },
    ],
  }),
  link_counterparty: (books, n) => ({ ...merchant("link", n), contact_id: books.vendor }),
  unlink_counterparty: async (books, n) => {
    await books.call("link_counterparty", { ...merchant("unlink", n), contact_id: books.vendor });
    return merchant("unlink", n);
  },
  "bulk_update_counterparty 20": async (books, n) => ({
    ...(await withLines(books, merchant("rename", n))),
    name: "Renamed",
  }),
  "recategorize_by_counterparty 20": async (books, n) => ({
    ...(await withLines(books, merchant("recode", n))),
    ledger_id: "6300",
  }),
  create_counterparty_default: (_, n) => ({ ...merchant("create", n), ledger_id: "6200" }),
  update_counterparty_default: async (books, n) => ({
    ...(await withDefault(books, merchant("update", n))),
    ledger_id: "6300",
  }),
  delete_counterparty_default: (books, n) => withDefault(books, merchant("delete", n)),
  "bulk_create_counterparty_defaults 20": (_, n) => ({
    items: Array.from({ length: 20 }, (_, index) => ({
      ...merchant("bulk", n * 20 + index),
      ledger_id: "6200",
    })),
  }),
  save_bank_rule: (_, n) => ({ text: `Rule ${n}`, ledger_id: "6200" }),
  attach_transaction_receipt: async (books) => ({ ...(await books.line(-700)), ...RECEIPT }),
  remove_transaction_receipt: async (books) => {
    const line = await books.line(-700);
    await books.call("attach_transaction_receipt", { ...line, ...RECEIPT });
    return line;
  },
  split_transaction_by_receipt: async (books) => ({
    ...(await books.line(-700)),
    splits: ["6200", "6300"].map((ledger_id) => ({ ledger_id, amount_cents: -350 })),
  }),
  set_receipt_exempt: async (books) => ({ ...(await books.line(-700)), reason: "Lost" }),
};
