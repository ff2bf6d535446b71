// Five years of books with a given number of postings. What is still open is the same at every size.

import { day } from "../data.ts";
import type { Server } from "../servers.ts";
import { AMOUNT, booksTool, entry, Keeper } from "./keeper.ts";

const DAYS = 5 * 365;

/** One sale, one purchase, a card payment and two payroll runs. */
const POSTINGS_A_ROUND = { sale: 7, purchase: 7, expense: 4, payroll: 2 * 192 };

export async function seed(server: Server, postings: number): Promise<Keeper> {
  const books = new Keeper(server);
  books.business = (
    await books.send(booksTool("create_business", { name: "Benchmark", tax_recoverable: true }))
  ).id;
  await books.call("create_bank_account", { name: "Checking" });
  const meet = async (number: number): Promise<void> => {
    books.customer = (await books.call("create_customer", { name: `Customer ${number}` })).id;
    books.vendor = (await books.call("create_vendor", { name: `Vendor ${number}` })).id;
  };
  const rounds = Math.ceil(postings / Object.values(POSTINGS_A_ROUND).reduce((sum, some) => sum + some));
  for (let round = 0; round < rounds; round++) {
    const date = day(Math.floor(((round + 1) * DAYS) / rounds) - DAYS - 1);
    if (round % 10 === 0) await meet(round);
    await books.call("link_invoice_payment", {
      ...(await books.posted("invoice", date)),
      ...(await books.line(AMOUNT, date)),
    });
    await books.call("link_bill_payment", {
      ...(await books.posted("bill", date)),
      ...(await books.line(-AMOUNT, date)),
    });
    await books.call("categorize_transaction", { ...(await books.line(-700, date)), ledger_id: "6200" });
    for (let run = 0; run < 2; run++)
      await books.call("create_journal_entry", entry(POSTINGS_A_ROUND.payroll / 2, date));
  }
  for (let open = 0; open < 40; open++) {
    if (open % 4 === 0) await meet(rounds + open);
    for (const form of ["invoice", "bill"] as const) await books.posted(form, day(-3 * open));
    await books.line(-900 - open, day(-open));
  }
  return books;
}
