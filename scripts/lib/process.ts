// Running other programs, and ending with a plain message.

import { spawnSync } from "node:child_process";

export function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Runs a program with its output on standard error, and ends this one if it fails. */
export function run(command: string, args: string[], env: NodeJS.ProcessEnv = {}): void {
  const { status, error } = spawnSync(command, args, {
    stdio: ["inherit", 2, 2],
    env: { ...process.env, ...env },
  });
  if (status !== 0) fail(`${command} ${args.join(" ")} failed${error ? `: ${error.message}` : "."}`);
}

/** A program's output, or undefined if it is missing or fails. */
export function output(command: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync(command, args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}
