// D1 as the scripts reach it: through Wrangler, whether it is local or deployed.

import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fail } from "./process.ts";

export type Where = "local" | "remote";

export const STATE = resolve(process.env.DAYBOOK_STATE ?? ".wrangler/state");

type Param = string | number | null;

/** Runs `wrangler d1`, and returns what it printed. A running local server may hold the file for a moment. */
async function d1(where: Where, args: string[], triesLeft = 5): Promise<string> {
  const target = where === "remote" ? ["--remote"] : ["--local", "--persist-to", STATE];
  const { status, stdout, stderr } = spawnSync("wrangler", ["d1", ...args, ...target], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
  });
  if (status === 0) return stdout;
  const complaint = `${stdout}${stderr}`.trim();
  if (!complaint.includes("SQLITE_BUSY") || triesLeft === 0) throw new Error(complaint);
  await setTimeout(200 * Math.random());
  return d1(where, args, triesLeft - 1);
}

export async function migrate(where: Where): Promise<void> {
  await d1(where, ["migrations", "apply", "DB"]).catch((error: Error) => fail(error.message));
}

/** Wrangler takes no parameters, so text goes in as hex, which nothing in it can escape from. */
function inline(text: string, params: Param[]): string {
  let next = 0;
  return text.replace(/\?(\d*)/g, (_, position: string) => {
    const value = params[position ? Number(position) - 1 : next++];
    return typeof value === "string"
      ? `CAST(x'${Buffer.from(value).toString("hex")}' AS TEXT)`
      : String(value);
  });
}

/** As much of a D1 binding as Daybook uses. Wrangler runs the statements of one command as one batch. */
export function binding(where: Where): object {
  return {
    prepare: (text: string) => ({ bind: (...params: Param[]) => inline(text, params) }),
    batch: async (statements: string[]) =>
      JSON.parse(await d1(where, ["execute", "DB", "--json", `--command=${statements.join(";\n")}`])),
  };
}
