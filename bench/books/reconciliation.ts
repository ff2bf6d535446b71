// Reconciling a statement of 200 rows whose lines are in the books, and anomalies.

import { day } from "../data.ts";
import type { Keeper } from "./keeper.ts";
import type { BooksRow } from "./rows.ts";

const ROWS = 200;
const DATE = day(-1);

interface Statement {
  arguments: object;
  lines: string[];
}

/** Of an account of its own. */
async function statement(books: Keeper): Promise<Statement> {
  const ledger_id = (await books.call("create_bank_account", { name: "Reconciled" })).id;
  const items = Array.from({ length: ROWS }, (_, index) => ({
    date: DATE,
    amount_cents: 100 * (index + 1),
    description: `${index}`,
  }));
  const made = await books.call("create_transactions", { ledger_id, items });
  const rows = items.map((item) => `${DATE},${item.description},${item.amount_cents / 100}.00\n`);
  const content = `Date,Description,Amount\n${rows.join("")}`;
  return {
    arguments: { ledger_id, end_date: DATE, closing_balance_cents: 50 * ROWS * (ROWS + 1), content },
    lines: made.items.map((line) => line.id),
  };
}

/** Arguments that name a new one, after these tools have been called on it. */
function after(...tools: string[]): BooksRow {
  return async (books) => {
    const started = await books.call("start_reconciliation", (await statement(books)).arguments);
    for (const name of tools) await books.call(name, { reconciliation_id: started.id });
    return { reconciliation_id: started.id };
  };
}

async function pairs(books: Keeper, count: number): Promise<object[]> {
  const made = await statement(books);
  const { id } = await books.call("start_reconciliation", made.arguments);
  return made.lines
    .slice(0, count)
    .map((line, index) => ({ statement_row_id: `${id}:${index + 1}`, transaction_ids: [line] }));
}

/** Each round adds an account, so they are run only a few times. */
export const RECONCILING: Record<string, BooksRow> = {
  start_reconciliation: async (books) => (await statement(books)).arguments,
  list_reconciliations: () => ({}),
  get_reconciliation: after(),
  get_match_review: after(),
  get_unmatched: after(),
  download_reconciliation_pdf: after(),
  approve_match: async (books) => (await pairs(books, 1))[0],
  reject_match: async (books) => (await pairs(books, 1))[0],
  bulk_approve_matches: after(),
  bulk_reject_matches: async (books) => ({ items: await pairs(books, 20) }),
  complete_reconciliation: after("bulk_approve_matches"),
  reopen_reconciliation: after("bulk_approve_matches", "complete_reconciliation"),
  list_anomalies: () => ({}),
  dismiss_anomaly: async (books, n) => {
    for (const _ of [1, 2]) await books.line(-777 - n);
    const [anomaly] = (await books.call("list_anomalies", { start_date: DATE, limit: 1 })).items;
    return { anomaly_id: anomaly.id, reason: "Two visits" };
  },
};
