// Times every tool and page of the books at one size.

import { fail } from "../../scripts/lib/process.ts";
import { page, rpc } from "../client.ts";
import { measure, type Requests, type Result } from "../measure.ts";
import { startDaybook } from "../servers.ts";
import { EXPORTS } from "./exports.ts";
import { INBOX, surveyFirm } from "./firm.ts";
import { IMPORT_ROWS } from "./imports.ts";
import { booksTool } from "./keeper.ts";
import { MATCHING_CHANGES, MATCHING_READS } from "./matching.ts";
import { RECONCILING } from "./reconciliation.ts";
import { ACROSS, type BooksRow, CHANGES, READS, SELDOM } from "./rows.ts";
import { seed } from "./seed.ts";
import { UPLOAD_ROWS } from "./uploads.ts";

const REPORTS = ["profit", "balance-sheet", "cash-flow", "trial-balance", "tax", "receivables", "payables"];
const LISTS =
  "bank imports invoices invoices/new bills customers accounts accounts/1000 entries settings people months audit";
const PAGES = [
  "",
  "search?query=customer+10",
  "reconcile",
  "anomalies",
  ...LISTS.split(" "),
  "matches",
  "rules",
  ...REPORTS.map((name) => `reports/${name}`),
];

export async function* surveyBooks(folder: string, postings: number): AsyncGenerator<Result> {
  const daybook = await startDaybook(folder, [], "cli");
  const books = await seed(daybook, postings);
  const timed = new Set<string>();
  const time = (name: string, requests: Requests, rounds = 60): Promise<Result> => {
    timed.add(name.split(" ")[0]);
    return measure(`${name} @${postings}`, [daybook], requests, rounds);
  };
  async function* each(
    rows: Record<string, BooksRow>,
    rounds?: number,
    request = books.request.bind(books),
  ): AsyncGenerator<Result> {
    for (const [name, row] of Object.entries(rows)) {
      yield time(name, async (n) => request(name.split(" ")[0], await row(books, n)), rounds);
    }
  }
  yield* each(READS, 150);
  yield* each(MATCHING_READS);
  yield* each(ACROSS, undefined, booksTool);
  const [invoice] = (await books.call("list_invoices", { limit: 1 })).items;
  for (const path of [...PAGES, "records/{invoice}", "records/{invoice}/print"]) {
    const address = `/books/${books.business}/${path.replace("{invoice}", invoice.id)}`.replace(/\/$/, "");
    yield time(`page /books/${path}`, () => page(address));
  }
  yield* each(INBOX);
  yield* each(CHANGES);
  yield* each(IMPORT_ROWS);
  yield* each(MATCHING_CHANGES);
  yield* each(UPLOAD_ROWS);
  yield* each(SELDOM, 2);
  yield* each(EXPORTS, 2);
  yield* each(RECONCILING, 3);
  yield time("revoke_auto_approval", async () => {
    await daybook.execute(`UPDATE users SET standing_approvals = '["create_bill"]', stamp = random()`);
    return booksTool("revoke_auto_approval", { tool: "create_bill" });
  });
  yield time("create_business", (n) => booksTool("create_business", { name: `Business ${n}` }));

  yield* surveyFirm(books, time);

  const listed = async (path: string): Promise<string[]> =>
    JSON.parse((await daybook.send({ ...rpc("tools/list"), path })).text).result.tools.map(
      ({ name }: { name: string }) => name,
    );
  const ofPlan = await listed("/mcp/plan");
  for (const name of await listed("/mcp/all")) {
    if (!timed.has(name) && !ofPlan.includes(name)) fail(`${name} needs a row in bench/books/rows.ts.`);
  }
  await daybook.stop();
}
