// Bank files: the rows of their tools, and whole imports while the business is in use.

import { day } from "../data.ts";
import { median, type Result } from "../measure.ts";
import { type Daybook, startDaybook } from "../servers.ts";
import { booksTool, Keeper } from "./keeper.ts";
import type { BooksRow } from "./rows.ts";

const IMPORT = "trigger_bulk_transaction_upload";
const MERCHANTS = [
  "CORNER SHOP",
  "CLOUD HOSTING",
  "RAIL TICKETS",
  "CARD SALES PAYOUT",
  "OFFICE SUPPLIES LTD",
];

interface Line {
  date: string;
  amount: string;
  text: string;
}

/** Over the last year. Another `salt` gives other lines. */
function lines(count: number, salt: number): Line[] {
  return Array.from({ length: count }, (_, index) => ({
    date: day(Math.floor((index * 364) / count) - 365),
    amount: (((index % 5 === 3 ? 1 : -1) * (100 + ((index * 7919) % 90_000) + salt * 100_000)) / 100).toFixed(
      2,
    ),
    text: `${MERCHANTS[index % 5]} ${index} REF ${salt}`,
  }));
}

const FORMATS: Record<string, (all: Line[]) => string> = {
  csv: (all) =>
    `Date,Description,Amount\n${all.map((it) => `${it.date},${it.text},${it.amount}\n`).join("")}`,
  ofx(all) {
    const entry = (it: Line, id: number): string =>
      `<STMTTRN><DTPOSTED>${it.date.replaceAll("-", "")}<TRNAMT>${it.amount}<FITID>${id}<NAME>${it.text}</STMTTRN>\n`;
    return `OFXHEADER:100\n\n<OFX><STMTRS><CURDEF>USD<BANKTRANLIST>${all.map(entry).join("")}</BANKTRANLIST></STMTRS></OFX>`;
  },
  camt(all) {
    const entry = (it: Line): string =>
      `<Ntry><Amt Ccy="USD">${it.amount.replace("-", "")}</Amt><CdtDbtInd>${it.amount < "0" ? "DBIT" : "CRDT"}</CdtDbtInd>
       <Sts>BOOK</Sts><BookgDt><Dt>${it.date}</Dt></BookgDt><AddtlNtryInf>${it.text}</AddtlNtryInf></Ntry>`;
    return `<Document><BkToCstmrStmt><Stmt>${all.map(entry).join("")}</Stmt></BkToCstmrStmt></Document>`;
  },
};

async function account(books: Keeper): Promise<{ ledger_id: string }> {
  return { ledger_id: (await books.call("create_bank_account", { name: "Imported" })).id };
}

async function imported(books: Keeper, n: number, more: object = {}): Promise<{ job_id: string }> {
  const content = FORMATS.csv(lines(20, n));
  return books.finish(await books.call(IMPORT, { ledger_id: "1000", content, ...more }));
}

/** Its rows are dated before the account opens, and so are held. */
async function held(books: Keeper, n: number): Promise<{ job_id: string }> {
  const ledger_id = (await books.call("create_bank_account", { name: "New", opening_date: day(0) })).id;
  return imported(books, n, { ledger_id });
}

export const IMPORT_ROWS: Record<string, BooksRow> = {
  generate_upload_url: () => ({ filename: "statement.csv" }),
  [`${IMPORT} 20`]: (_, n) => ({ ledger_id: "1000", content: FORMATS.csv(lines(20, n)), dry_run: true }),
  "undo_import 20": (books, n) => imported(books, 100 + n),
  "resolve_import_rows 20": async (books, n) => ({ ...(await held(books, n)), all: "drop" }),
  get_job_status: held,
  list_import_rows: () => ({}),
  list_jobs: () => ({}),
  start_background_job: () => ({ kind: "anomalies" }),
};

/** From asking for an upload link to the job's end, and the longest that a read and a change waited meanwhile. */
async function timeImport(daybook: Daybook, books: Keeper, file: string, rows: number): Promise<number[]> {
  const [into, started] = [await account(books), performance.now()];
  const { job_id } = await books.call(IMPORT, { ...into, s3_key: await books.upload(file) });
  let [read, change] = [0, 0];
  for (let n = 0; ; n++) {
    const { ms, text } = await daybook.send(books.request("get_job_status", { job_id }));
    const { finished_at, result } = JSON.parse(text).result.structuredContent;
    if (finished_at && result.imported !== rows) throw new Error(text);
    read = Math.max(read, ms);
    if (finished_at) return [performance.now() - started, read, change];
    change = Math.max(
      change,
      (await daybook.send(books.request("create_customer", { name: `Meanwhile ${n}` }))).ms,
    );
  }
}

/** Three of the five merchants have a rule, so most lines are also categorized. */
export async function* timeImports(folder: string): AsyncGenerator<Result> {
  for (const [format, write] of Object.entries(FORMATS)) {
    for (const rows of [2000, 20_000]) {
      const daybook = await startDaybook(folder, [], "cli");
      const books = new Keeper(daybook);
      books.business = (await books.send(booksTool("create_business", { name: "Benchmark" }))).id;
      for (const counterparty of MERCHANTS.slice(0, 3))
        await books.call("save_bank_rule", { text: counterparty, ledger_id: "6300" });
      const runs: number[][] = [];
      for (let run = 0; run < 3; run++)
        runs.push(await timeImport(daybook, books, write(lines(rows, run)), rows));
      const [whole, read, change] = [0, 1, 2].map((index) => median(runs.map((run) => run[index])));
      yield {
        name: `import ${format} @${rows} rows`,
        daybookMs: whole,
        peakMegabytes: await daybook.peakMegabytes(),
      };
      yield { name: "  longest read meanwhile", daybookMs: read };
      yield { name: "  longest change meanwhile", daybookMs: change };
      await daybook.stop();
    }
  }
}
