// What is timed of firms, the inbox, and the switch for the books' tasks.

import { page } from "../client.ts";
import type { Requests, Result } from "../measure.ts";
import { booksTool, type Keeper } from "./keeper.ts";
import type { BooksRow } from "./rows.ts";

type Timer = (name: string, requests: Requests) => Promise<Result>;

export const INBOX: Record<string, BooksRow> = {
  list_attention_items: () => ({}),
  list_notifications: () => ({}),
  mark_attention_read: async (books, n) => ({ ...(await firstItem(books)), read: n % 2 === 0 }),
  mark_all_attention_read: async (books) => {
    await books.call("mark_attention_read", { ...(await firstItem(books)), read: false });
    return {};
  },
};

async function firstItem(books: Keeper): Promise<object> {
  const { items } = await books.call("list_attention_items", { topic: "overdue", limit: 1 });
  return { item_ids: [items[0].id] };
}

/** A small business with an unpaid invoice, an unpaid bill and a line to categorize. */
async function client(books: Keeper, name: string): Promise<Keeper> {
  const own = books.beside();
  own.business = (await books.send(booksTool("create_business", { name }))).id;
  await own.call("create_bank_account", { name: "Checking" });
  own.customer = (await own.call("create_customer", { name: "Customer" })).id;
  own.vendor = (await own.call("create_vendor", { name: "Vendor" })).id;
  await own.posted("invoice");
  await own.posted("bill");
  await own.line(-700);
  return own;
}

/** The seeded books are the firm's first client. */
export async function* surveyFirm(books: Keeper, time: Timer): AsyncGenerator<Result> {
  const firm = await books.send(booksTool("save_firm", { name: "Firm", add_client_ids: [books.business] }));
  const add = (to: Keeper): Promise<unknown> =>
    books.send(booksTool("save_firm", { add_client_ids: [to.business] }));
  let [clients, last] = [1, books];
  for (const size of [5, 50]) {
    for (; clients < size; clients += 1) {
      last = await client(books, `Client ${clients}`);
      await add(last);
    }
    for (const name of ["get_firm_client_overview", "get_firm_user_activity"]) {
      yield time(`${name} ${size} clients`, () => booksTool(name));
    }
    yield time(`page /books/firms ${size} clients`, () => page(`/books/firms/${firm.id}`));
  }
  yield time("save_firm 50 clients", (n) =>
    booksTool("save_firm", { user: "Colleague", role: n % 2 ? "viewer" : "member" }),
  );
  yield time("remove_firm", async () => {
    await add(last);
    return last.request("remove_firm");
  });
  yield time("set_plan_proposals", (n) => last.request("set_plan_proposals", { enabled: n % 2 === 0 }));
}
