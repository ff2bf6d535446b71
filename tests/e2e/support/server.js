// The built Worker on workerd, with its real D1 and Durable Objects, for the length of one test file.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { createTestHarness, experimental_readRawConfig } from "wrangler";
import { loadAdmin } from "../../../scripts/lib/admin.ts";

export const NO_LIMITS = { DAYBOOK_READS_PER_MINUTE: "1000000", DAYBOOK_CHANGES_PER_MINUTE: "1000000" };

export async function startServer(vars = {}, main = "build/local/index.js") {
  const { build: _, ...config } = experimental_readRawConfig({}).rawConfig;
  const options = (url) => ({
    workers: [{ config: { ...config, main, vars: { ...vars, DAYBOOK_URL: url, SEALING_KEY: "for tests" } } }],
  });
  const harness = createTestHarness(options("http://localhost"));
  after(() => harness.close());
  // The Worker must be told its address, which is known only once it listens.
  const url = `http://localhost:${(await harness.listen()).url.port}`;
  await harness.update(options(url));
  const worker = harness.getWorker();
  await worker.applyD1Migrations("DB");
  const { DB } = await worker.getEnv();
  const admin = await loadAdmin(resolve("build/local"), { DB, DAYBOOK_URL: url });
  await admin("add-user", { name: "Owner" });

  return {
    url,
    harness,
    worker,
    admin,
    db: DB,
    async client(name, options = {}) {
      const key = await admin("key", { name, ...options });
      const keys = JSON.parse(await admin("keys", { user: options.user }));
      return { ...connect(url, key), id: keys.findLast((listed) => listed.name === name).id };
    },
  };
}

/** Plain requests, for tests that look at HTTP or send many at once. */
export function connect(url, key, path = "/mcp") {
  const post = (body, init = {}) =>
    fetch(url + path, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body,
      ...init,
    });
  const request = (name, args = {}) =>
    post(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }));
  const call = async (name, args) => {
    const response = await request(name, args);
    assert.equal(response.status, 200);
    return (await response.json()).result.structuredContent;
  };
  const ok = async (name, args) => {
    const result = await call(name, args);
    assert.equal(result.error, undefined);
    return result;
  };
  const rest = async (method, route, body) => {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const response = await fetch(new URL(route, `${url}/api/v1/`), {
      method,
      headers,
      body: JSON.stringify(body),
    });
    assert.ok(response.ok, await response.clone().text());
    return response.json();
  };
  return { url, key, post, request, call, ok, rest };
}

export async function until(condition) {
  while (!(await condition())) await setTimeout(50);
}

export function times(count, make) {
  return Promise.all(Array.from({ length: count }, (_, index) => make(index)));
}
