// Daybook and the baseline, each in its own workerd and filled with the same tasks.

import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { buildSync } from "esbuild";
import { convertV4MiniflareOptions, Miniflare, Response } from "miniflare";
import { Pool } from "undici";
import { unstable_readConfig } from "wrangler";
import { loadAdmin } from "../scripts/lib/admin.ts";
import { MODULE } from "../scripts/lib/build.ts";
import { csrfOf, type Exchange, rest, rpc, send, type Timed, tool } from "./client.ts";
import { chunks, DAY_MS, type Sample } from "./data.ts";

const NO_LIMIT = "1000000000";

export interface Server {
  send(exchange: Exchange): Promise<Timed>;
  stop(): Promise<void>;
}

export interface Cost {
  roundTrips: number;
  rowsRead: number;
}

export interface Daybook extends Server {
  /** What one request costs D1, from the Worker's own log. */
  cost(exchange: Exchange): Promise<Cost & { text: string }>;
  /** Of an agent key that makes no calls. */
  agentId: string;
  /** Of a webhook that hears of decided approvals alone. */
  webhookId: string;
  peakMegabytes(): Promise<number>;
  /** For what no tool can set up. */
  execute(sql: string): Promise<unknown>;
}

interface Options {
  modules: { type: "ESModule" | "CompiledWasm"; path: string; contents?: string }[];
  /** Other entry points to reach. */
  entrypoints?: string[];
  bindings: Record<string, string>;
  classes: string[];
  schema: string;
  onLog?: (line: string) => void;
}

interface Started {
  runtime: Miniflare;
  db: Awaited<ReturnType<Miniflare["getD1Database"]>>;
  pool: Pool;
}

async function start({
  modules,
  bindings,
  classes,
  schema,
  entrypoints = [],
  onLog = () => {},
}: Options): Promise<Started> {
  const objects = classes.map((className) => [className.toUpperCase(), { className, useSQLite: true }]);
  const runtime = new Miniflare(
    convertV4MiniflareOptions({
      modules,
      bindings,
      compatibilityDate: unstable_readConfig({}).compatibility_date,
      d1Databases: ["DB"],
      r2Buckets: ["FILES"],
      durableObjects: Object.fromEntries(objects),
      // workerd's own socket: the proxy in front of it takes longer than either server.
      unsafeDirectSockets: [undefined, ...entrypoints].map((entrypoint) => ({
        host: "127.0.0.1",
        port: 0,
        entrypoint,
      })),
      // The webhook rows must reach nobody.
      outboundService: () => new Response(),
      handleStructuredLogs: ({ message }: { message: string }) => onLog(message),
    }),
  );
  const db = await runtime.getD1Database("DB");
  const statements = schema.split(/;$/m).filter((statement) => statement.trim());
  await db.batch(statements.map((statement) => db.prepare(statement)));
  return { runtime, db, pool: new Pool(await runtime.unsafeGetDirectURL()) };
}

export async function startDaybook(build: string, tasks: Sample[], kind: "agent" | "cli"): Promise<Daybook> {
  const bindings = {
    DAYBOOK_URL: "http://localhost",
    SEALING_KEY: "for the benchmark",
    DAYBOOK_READS_PER_MINUTE: NO_LIMIT,
    DAYBOOK_CHANGES_PER_MINUTE: NO_LIMIT,
  };
  let lastLine = "";
  const { runtime, db, pool } = await start({
    modules: [
      {
        type: "ESModule",
        path: join(build, "index.js"),
        contents: ["bench/memory.js", join(build, "index.js")]
          .map((file) => readFileSync(file, "utf8"))
          .join("\n"),
      },
      { type: "CompiledWasm", path: join(build, MODULE) },
    ],
    bindings,
    classes: ["Limiter", "Writer"],
    entrypoints: ["Memory"],
    schema: readdirSync("migrations")
      .map((file) => readFileSync(join("migrations", file), "utf8"))
      .join(""),
    onLog: (line) => {
      lastLine = line;
    },
  });
  const admin = await loadAdmin(build, { ...bindings, DB: db });
  for (const name of ["Owner", "Colleague"]) await admin("add-user", { name });
  const key = await admin("key", { name: "Benchmark", kind, areas: ["plan", "books"] });

  for (const some of chunks(tasks, 50)) {
    const changes: object[] = some.map(({ doneDaysAgo, ...fields }) => ({
      tool: "add_task",
      arguments: fields,
    }));
    for (const [index, task] of some.entries()) {
      const completion = { tool: "complete_task", arguments: { taskId: `$${index + 1}` } };
      if (task.doneDaysAgo !== undefined) changes.push(completion);
    }
    await send(pool, key, tool("apply_changes", { changes }));
  }
  // No tool backdates a completion.
  const backdate = `UPDATE tasks SET completed_at = unixepoch(doc ->> 'dueDate') * 1000,
    doc = json_set(doc, '$.completedAt', unixepoch(doc ->> 'dueDate') * 1000) WHERE status = 'done'`;
  await db.prepare(backdate).run();

  const scripts = await admin("key", { name: "Scripts", kind: "cli" });
  const hook = await send(
    pool,
    scripts,
    rest("POST", "webhooks", { url: "https://receiver.example", events: ["approval.decided"] }),
  );
  await admin("key", { name: "Idle" });
  const cookie = await signIn(pool, await admin("sign-in-link"));
  const ask = (exchange: Exchange): Promise<Timed> =>
    send(
      pool,
      key,
      /^\/(mcp|api)/.test(exchange.path)
        ? exchange
        : { ...exchange, headers: { ...exchange.headers, cookie } },
    );
  return {
    send: ask,
    execute: (sql) => db.prepare(sql).run(),
    webhookId: JSON.parse(hook.text).webhook.id,
    peakMegabytes: async () =>
      (await fetch(await runtime.unsafeGetDirectURL(undefined, "Memory"))).json() as Promise<number>,
    agentId: JSON.parse(await admin("keys")).at(-1).id,
    async cost(exchange) {
      // Lines arrive a moment after their answers.
      await setTimeout(50);
      lastLine = "";
      const { text } = await ask(exchange);
      for (let waits = 0; !lastLine && waits < 100; waits++) await setTimeout(5);
      // A page's poll for changes logs nothing.
      const { roundTrips, rowsRead } = JSON.parse(lastLine || "{}");
      return { roundTrips, rowsRead, text };
    },
    stop: () => runtime.dispose(),
  };
}

/** Follows a sign-in link as a browser would, and returns its cookies. */
async function signIn(pool: Pool, link: string): Promise<string> {
  const path = link.slice(link.indexOf("/sign-in"));
  const shown = await pool.request({ method: "GET", path });
  const csrf = csrfOf(await shown.body.text());
  const browser = `${shown.headers["set-cookie"]}`.split(";")[0];
  const headers = { cookie: browser, "content-type": "application/x-www-form-urlencoded" };
  const entered = await pool.request({ method: "POST", path, headers, body: `csrf=${csrf}` });
  return `${browser}; ${`${entered.headers["set-cookie"]}`.split(";")[0]}`;
}

/** It lists the same tools as `peer`. */
export async function startBaseline(peer: Daybook, tasks: Sample[]): Promise<Server> {
  const [catalog, bundle] = ["./build/baseline-catalog.json", "build/baseline.js"];
  writeFileSync(catalog, JSON.stringify(JSON.parse((await peer.send(rpc("tools/list"))).text).result.tools));
  buildSync({
    entryPoints: ["bench/baseline/worker.js"],
    outfile: bundle,
    alias: { "daybook-catalog": catalog },
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:workers"],
    bundle: true,
    minify: true,
    format: "esm",
  });
  const { runtime, db, pool } = await start({
    modules: [{ type: "ESModule", path: bundle }],
    bindings: { LIMIT: NO_LIMIT },
    classes: ["Limiter"],
    schema: readFileSync("bench/baseline/schema.sql", "utf8"),
  });
  const [account, key, now] = [randomUUID(), randomUUID(), Date.now()];
  const hash = createHash("sha256").update(key).digest("hex");
  await db.batch([
    db.prepare("INSERT INTO accounts VALUES (?, 'UTC', 0, ?)").bind(account, tasks.length),
    db.prepare("INSERT INTO keys VALUES (?, 'key', 'Benchmark', ?, NULL)").bind(hash, account),
  ]);
  const rows = tasks.map(({ title, note, labels, dueDate, doneDaysAgo }, index) => {
    const completedAt = doneDaysAgo === undefined ? null : now - doneDaysAgo * DAY_MS;
    const [status, createdAt] = [completedAt ? "done" : "todo", now - tasks.length + index];
    return [
      randomUUID(),
      account,
      index + 1,
      title,
      note,
      status,
      dueDate ?? "",
      labels,
      createdAt,
      now,
      completedAt,
    ];
  });
  const columns = rows[0].map((_, index) => `value ->> ${index}`).join(", ");
  for (const some of chunks(rows, 2000)) {
    await db
      .prepare(`INSERT INTO tasks SELECT ${columns} FROM json_each(?)`)
      .bind(JSON.stringify(some))
      .run();
  }
  const history = `INSERT INTO events (account, task, at, actor, action, after)
    SELECT account, id, created_at, 'Benchmark', 'create',
      json_object('title', title, 'note', note, 'dueDate', due_date, 'labels', json(labels)) FROM tasks
    UNION ALL SELECT account, id, completed_at, 'Benchmark', 'complete', '{"status":"done"}'
    FROM tasks WHERE status = 'done'`;
  await db.prepare(history).run();
  return { send: (exchange) => send(pool, key, exchange), stop: () => runtime.dispose() };
}

export async function startFloor(): Promise<Server> {
  const { runtime, pool } = await start({
    modules: [{ type: "ESModule", path: "bench/floor.js" }],
    bindings: {},
    classes: ["Hop"],
    schema: "CREATE TABLE commits (id TEXT)",
  });
  return { send: (exchange) => send(pool, "", exchange), stop: () => runtime.dispose() };
}
