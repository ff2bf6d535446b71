// Makes the records that a row needs, through the tools.

import { type Exchange, tool } from "../client.ts";
import { day } from "../data.ts";
import type { Server } from "../servers.ts";

export interface Made {
  id: string;
  payment_id: string;
  job_id: string;
  status: string;
  s3_key: string;
  upload_url: string;
  items: { id: string }[];
}

export type Form = "invoice" | "bill" | "credit_memo" | "vendor_credit";

export const AMOUNT = 12_000;

const POSTING_TOOLS = {
  invoice: ["finalize_invoice"],
  bill: ["approve_bill", "mark_bill_received"],
  credit_memo: ["issue_credit_memo"],
  vendor_credit: ["issue_vendor_credit"],
};

export function booksTool(name: string, args: object = {}): Exchange {
  return { ...tool(name, args), path: "/mcp/all" };
}

export class Keeper {
  business = "";
  customer = "";
  vendor = "";
  #server: Server;

  constructor(server: Server) {
    this.#server = server;
  }

  /** For another business on the same server. */
  beside(): Keeper {
    return new Keeper(this.#server);
  }

  /** In its business, once it has one. */
  request(name: string, args: object = {}): Exchange {
    return booksTool(name, { business_id: this.business, ...args });
  }

  async send(exchange: Exchange): Promise<Made> {
    return JSON.parse((await this.#server.send(exchange)).text).result.structuredContent;
  }

  call(name: string, args: object = {}): Promise<Made> {
    return this.send(this.request(name, args));
  }

  /** Gives its s3_key. */
  async upload(body: string, filename = "statement"): Promise<string> {
    const { upload_url, s3_key } = await this.call("generate_upload_url", { filename });
    const { pathname, search } = new URL(upload_url);
    await this.#server.send({ method: "PUT", path: pathname + search, headers: {}, body });
    return s3_key;
  }

  /** Waits for a job to complete. */
  async finish({ job_id }: Made): Promise<{ job_id: string }> {
    for (;;) {
      const job = await this.call("get_job_status", { job_id });
      if (job.status === "failed") throw new Error(JSON.stringify(job));
      if (job.status === "completed") return { job_id };
    }
  }

  contents(form: Form, issue_date = day(-1)): object {
    const contact = ["invoice", "credit_memo"].includes(form)
      ? { customer_id: this.customer }
      : { vendor_id: this.vendor };
    const item = {
      description: "Work",
      quantity: 2,
      unit_price_cents: 2500,
      tax_rate: 20,
      ledger_id: "customer_id" in contact ? "4000" : "6300",
    };
    return { ...contact, issue_date, line_items: [item, item] };
  }

  /** As the argument that names it. */
  async draft(form: Form, date?: string): Promise<object> {
    return { [`${form}_id`]: (await this.call(`create_${form}`, this.contents(form, date))).id };
  }

  async posted(form: Form, date?: string): Promise<object> {
    const named = await this.draft(form, date);
    for (const name of POSTING_TOOLS[form]) await this.call(name, named);
    return named;
  }

  async line(amount_cents: number, date = day(-1)): Promise<{ transaction_id: string }> {
    const items = [{ date, amount_cents, description: "Corner shop" }];
    return {
      transaction_id: (await this.call("create_transactions", { ledger_id: "1000", items })).items[0].id,
    };
  }
}

const EXPENSES = ["5000", "6100", "6200", "6300", "6400", "6500"];

/** A manual entry with an even number of postings. */
export function entry(postings: number, date = day(-1)): object {
  const posting = (_: unknown, index: number): object => ({
    ledger_id: index % 2 ? "2300" : EXPENSES[(index / 2) % EXPENSES.length],
    debit_credit: index % 2 ? "credit" : "debit",
    amount_cents: 100 + Math.floor(index / 2),
  });
  return { date, description: "Accrued costs", line_entries: Array.from({ length: postings }, posting) };
}
