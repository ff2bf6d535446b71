// The one way in which the scripts reach Cloudflare or its local stand-in.

import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import type { Unstable_RawConfig } from "wrangler";

/** The tests name a stand-in here, so that nothing is really deployed. */
const PROGRAM = process.env.WRANGLER_PROGRAM ?? "wrangler";

/** Returns what it printed, unless that went to the terminal. Throws with that if it fails. */
export function wrangler(
  args: string[],
  options: { stdio?: "inherit"; env?: NodeJS.ProcessEnv } = {},
): string {
  const { status, stdout, stderr } = spawnSync(PROGRAM, args, {
    encoding: "utf8",
    stdio: options.stdio ?? ["ignore", "pipe", "pipe"],
    env: { ...process.env, ...options.env },
  });
  if (status === 0) return stdout;
  throw new Error(`${stdout ?? ""}${stderr ?? ""}`.trim() || `wrangler ${args[0]} failed.`);
}

/** Loaded only when asked for, since Wrangler's library takes a second to start. */
export function config(): Unstable_RawConfig {
  return createRequire(import.meta.url)("wrangler").experimental_readRawConfig({}).rawConfig;
}
