// What the scripts take from the environment.

import { userInfo } from "node:os";
import { fail } from "./process.ts";

export const PORT = Number(process.env.PORT ?? 8787);
if (!Number.isInteger(PORT) || PORT < 1 || PORT > 65535) fail("PORT must be a number from 1 to 65535.");

/** The Worker's variables: `known`, with the environment's on top. An empty one there is removed. */
export function variables(known: Record<string, string>): Record<string, string> {
  const all = Object.entries({ ...known, ...process.env });
  const isForWorker = (name: string): boolean => name.startsWith("DAYBOOK_") && name !== "DAYBOOK_STATE";
  return Object.fromEntries(
    all.flatMap(([name, value]) => (isForWorker(name) && value ? [[name, value]] : [])),
  );
}

export function localVariables(): Record<string, string> {
  return { DAYBOOK_URL: `http://localhost:${PORT}`, ...variables({}) };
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
