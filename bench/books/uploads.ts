// Entries, invoices and contacts from files. A row times the call that reads, tries and stores 20 records.

import { day } from "../data.ts";
import type { BooksRow } from "./rows.ts";

const INVOICES = "trigger_bulk_invoice_upload";

function file(header: string, record: (index: number) => string): { content: string } {
  return { content: [header, ...Array.from({ length: 20 }, (_, index) => record(index))].join("\n") };
}

function invoices(customer: string, batch: string): { content: string } {
  return file("reference,customer_id,amount", (index) => `${batch}-${index},${customer},120`);
}

export const UPLOAD_ROWS: Record<string, BooksRow> = {
  "trigger_bulk_je_upload 20": (_, n) =>
    file("reference,date,ledger_id,amount", (index) => `${n}-${index},${day(0)},6100,5\n,,2300,-5`),
  [`${INVOICES} 20`]: (books, n) => invoices(books.customer, `new${n}`),
  "trigger_bulk_invoice_edit 20": async (books, n) => {
    await books.finish(await books.call(INVOICES, invoices(books.customer, `edit${n}`)));
    return file("reference,notes", (index) => `edit${n}-${index},Thank you`);
  },
  "bulk_retry_failed_invoices 20": async (books, n) =>
    books.finish(await books.call(INVOICES, invoices("Nobody", `retry${n}`))),
  "bulk_create_customers 20": (_, n) => file("name", (index) => `Uploaded ${n}-${index}`),
  "bulk_create_vendors 20": (_, n) => file("name", (index) => `Uploaded ${n}-${index}`),
};
