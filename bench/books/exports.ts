// Reports, exports and the month-end close. A tool that starts a job is timed until it answers.

import { day } from "../data.ts";
import type { Keeper } from "./keeper.ts";
import { type BooksRow, monthEnd } from "./rows.ts";

const REPORT = { report_type: "profit_and_loss", start_date: day(-365), end_date: day(0) };

/** Waits until a job has stored one. */
async function newest(books: Keeper, list: string): Promise<string> {
  for (let tries = 0; tries < 600; tries++) {
    const [item] = (await books.call(list, { limit: 1 })).items;
    if (item) return item.id;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`${list} stayed empty`);
}

/** They come after every other row that posts, since a close locks months. Each runs only a few times. */
export const EXPORTS: Record<string, BooksRow> = {
  list_report_types: () => ({}),
  generate_report: () => REPORT,
  get_report: async (books) => ({ report_id: await newest(books, "list_reports") }),
  list_reports: () => ({}),
  export_customers: () => ({}),
  export_vendors: () => ({}),
  "export_dataset as CSV": () => ({ format: "csv", start_date: day(-30) }),
  get_close_checklist: () => ({}),
  get_close_score: () => ({}),
  list_close_blockers: () => ({}),
  trigger_month_end_close: (_, n) => ({ period_end: monthEnd(12 - n), force: true, reason: "Filed" }),
  get_month_end_package: async (books) => ({ package_id: await newest(books, "list_month_end_packages") }),
  list_month_end_packages: () => ({}),
};
