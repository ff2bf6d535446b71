// D1 as the scripts reach it: through Wrangler, whether it is local or deployed.

import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { wrangler } from "./wrangler.ts";

export type Where = "local" | "remote";

export const STATE = resolve(process.env.DAYBOOK_STATE ?? ".wrangler/state");

type Statement = [text: string, ...params: (string | number | null)[]];

/** A running local server may hold the file for a moment. */
async function d1(where: Where, args: string[], triesLeft = 5): Promise<string> {
  try {
    return wrangler([
      "d1",
      ...args,
      ...(where === "remote" ? ["--remote"] : ["--local", "--persist-to", STATE]),
    ]);
  } catch (error) {
    if (!`${error}`.includes("SQLITE_BUSY") || triesLeft === 0) throw error;
    await setTimeout(200 * Math.random());
    return d1(where, args, triesLeft - 1);
  }
}

export async function migrate(where: Where): Promise<void> {
  await d1(where, ["migrations", "apply", "DB"]);
}

/** Wrangler takes no parameters, so text goes in as hex, which nothing in it can escape from. */
function inline([text, ...params]: Statement): string {
  let next = 0;
  return text.replace(/\?(\d*)/g, (_, position: string) => {
    const value = params[position ? Number(position) - 1 : next++];
    return typeof value === "string"
      ? `CAST(x'${Buffer.from(value).toString("hex")}' AS TEXT)`
      : String(value);
  });
}

/** Wrangler runs the statements of one command as one batch. */
export async function query(
  where: Where,
  statements: Statement[],
): Promise<{ results: Record<string, string>[] }[]> {
  return JSON.parse(
    await d1(where, ["execute", "DB", "--json", `--command=${statements.map(inline).join(";\n")}`]),
  );
}

/** As much of a D1 binding as Daybook uses. */
export function binding(where: Where): object {
  return {
    prepare: (text: string) => ({ bind: (...params: Statement[number][]) => [text, ...params] }),
    batch: (statements: Statement[]) => query(where, statements),
  };
}
