// `npm start` and `npm run admin` on a port and a data folder of their own, for the length of one test file.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";

const probe = createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const { port } = probe.address();
await once(probe.close(), "close");

export const url = `http://localhost:${port}`;
export const env = {
  ...process.env,
  PORT: port,
  TZ: "Asia/Kolkata",
  DAYBOOK_STATE: mkdtempSync(join(tmpdir(), "daybook state-")),
};
after(() => rmSync(env.DAYBOOK_STATE, { recursive: true, force: true }));

export const admin = async (...args) =>
  (await promisify(execFile)("npm", ["run", "-s", "admin", "--", ...args], { env })).stdout;

/** Runs `use` on what the server printed, then stops it, by default as Ctrl+C would. */
export async function whileRunning(use, signal = "SIGINT", flags = []) {
  const server = spawn("npm", ["start", "--", ...flags], { env, detached: true });
  const closed = once(server, "close");
  let printed = "";
  try {
    await new Promise((resolve, reject) => {
      closed.then(() => reject(new Error(printed)));
      for (const stream of [server.stdout, server.stderr]) {
        stream.on("data", (chunk) => {
          printed += chunk;
          if (printed.includes("claude mcp add")) resolve();
        });
      }
    });
    return await use(printed, () => printed);
  } finally {
    process.kill(-server.pid, signal);
    await closed;
  }
}
