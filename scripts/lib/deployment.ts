// The variables of the last deployment. They are kept in its database, so that any machine can make the next.

import { query } from "./database.ts";

export type Variables = Record<string, string>;

export async function recall(): Promise<Variables> {
  const [rows] = await query("remote", [["SELECT name, value FROM deployment"]]);
  return Object.fromEntries(rows.results.map(({ name, value }) => [name, value]));
}

export async function remember(variables: Variables): Promise<void> {
  await query("remote", [
    ["DELETE FROM deployment"],
    ["INSERT INTO deployment SELECT key, value FROM json_each(?)", JSON.stringify(variables)],
  ]);
}
