// The Worker's one secret. What is encrypted under it cannot be read without it, so it is never replaced.

import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export const SECRET = "SEALING_KEY";

/** Makes a file that sets it, unless there is one, and returns its path. */
export function ensureSecretFile(path: string): string {
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${SECRET}=${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flag: "wx" });
  }
  return path;
}
