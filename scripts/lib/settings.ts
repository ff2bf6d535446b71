// What the scripts take from the environment.

import { userInfo } from "node:os";
import { fail } from "./process.ts";

export const PORT = Number(process.env.PORT ?? 8787);
if (!Number.isInteger(PORT) || PORT < 1 || PORT > 65535) fail("PORT must be a number from 1 to 65535.");

export const LOCAL_URL = `http://localhost:${PORT}`;

/** The Worker's variables. `url` is its address, unless the operator has named another. */
export function variables(url: string): Record<string, string> & { DAYBOOK_URL: string } {
  const isForWorker = ([name, value]: [string, string | undefined]): boolean =>
    name.startsWith("DAYBOOK_") && name !== "DAYBOOK_STATE" && Boolean(value);
  return { DAYBOOK_URL: url, ...Object.fromEntries(Object.entries(process.env).filter(isForWorker)) };
}

export function asFlags(vars: Record<string, string>): string[] {
  return Object.entries(vars).flatMap(([name, value]) => ["--var", `${name}:${value}`]);
}

/** The person at this machine, as a first user. */
export function localPerson(): { name: string; timezone: string } {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  // A machine whose zone is unset or unknown reports none, or one that has no rules.
  return { name: userInfo().username, timezone: !timeZone || timeZone === "Etc/Unknown" ? "UTC" : timeZone };
}
