// Fills a new account with the sample plan and books, through the tools.

import type { Admin } from "../lib/admin.ts";
import { fillBooks } from "./books.ts";
import { fillPlan } from "./plan.ts";
import { toolsAt } from "./tools.ts";

export async function fillDemo(admin: Admin, user: string, url: string): Promise<void> {
  const key = await admin("key", { user, name: "Demo", areas: ["plan", "books"] });
  const { id: keyId } = JSON.parse(await admin("keys", { user })).at(-1);
  const tools = toolsAt(url, key, () => admin("reset-limit", { user, keyId }));
  await fillPlan(tools);
  await fillBooks(tools);
  await admin("revoke-key", { user, keyId });
}
