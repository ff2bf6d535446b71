// A day's planning through the official MCP clients.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as v2 from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import Ajv from "ajv/dist/2020.js";
import { startServer } from "./support/server.js";

const server = await startServer();

const CLIENTS = {
  "v2, modern": [
    v2.Client,
    v2.StreamableHTTPClientTransport,
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  ],
  "v2, legacy": [v2.Client, v2.StreamableHTTPClientTransport, { versionNegotiation: { mode: "legacy" } }],
  v1: [ClientV1, TransportV1, {}],
};

for (const [name, [Client, Transport, options]] of Object.entries(CLIENTS)) {
  test(`the ${name} client plans a day`, async (t) => {
    const user = await server.admin("add-user", { name, timezone: "Europe/Lisbon" });
    const { key } = await server.client("Claude", { user });
    const client = new Client({ name: "test", version: "1.0.0" }, options);
    const requestInit = { headers: { Authorization: `Bearer ${key}` } };
    await client.connect(new Transport(new URL("/mcp/plan", server.url), { requestInit }));
    t.after(() => client.close());
    assert.match(client.getInstructions(), /list_today/);

    const ajv = new Ajv({ strict: true });
    const { tools } = await client.listTools();
    const call = async (name, args = {}) => {
      const { structuredContent, isError } = await client.callTool({ name, arguments: args });
      const { outputSchema } = tools.find((tool) => tool.name === name);
      assert.ok(ajv.validate(outputSchema, structuredContent), `${name}: ${ajv.errorsText()}`);
      assert.equal(Boolean(isError), "error" in structuredContent);
      return structuredContent;
    };
    const refs = (tasks) => tasks.map((task) => task.ref);
    for (const { inputSchema } of tools) ajv.compile(inputSchema);

    await call("add_project", { name: "Launch", icon: "🚀" });
    await call("add_task", { title: "Call the bank", dueDate: "2020-01-06", clientId: "bank" });
    await call("add_task", { title: "Stand-up", dueDate: "today", dueTime: "09:30", repeat: "FREQ=DAILY" });
    await call("apply_changes", {
      changes: [
        { tool: "add_task", arguments: { title: "Write notes", projectId: "launch", dueDate: "today" } },
        {
          tool: "add_task",
          arguments: { title: "Proofread", parentId: "$1", checklist: [{ title: "Links" }] },
        },
      ],
    });
    const morning = await call("list_today");
    assert.deepEqual([refs(morning.overdue), refs(morning.today)], [[1], [2, 3]]);

    assert.equal((await call("reschedule_task", { taskId: "#1", dueDate: null, dryRun: true })).dryRun, true);
    await call("reschedule_task", { taskId: "#1", dueDate: "tomorrow" });
    await call("set_now", { taskId: "#3", resumeNote: "Start with the summary" });
    await call("check_item", { taskId: "#4", itemId: "c1" });
    await call("add_comment", { taskId: "#3", text: "First draft is in" });
    assert.equal((await call("complete_task", { taskId: "#2", proof: { summary: "Held" } })).next.ref, 5);
    assert.equal((await call("get_task", { taskId: "#99" })).error.code, "not_found");
    assert.equal(
      (await call("add_task", { title: "x", dueDate: "2027-02-30" })).error.code,
      "invalid_argument",
    );
    assert.equal((await call("add_task", { title: "Other", clientId: "bank" })).error.code, "conflict");

    const evening = await call("list_today", { view: "brief" });
    assert.deepEqual([evening.now.ref, refs(evening.overdue), refs(evening.doneToday)], [3, [], [2]]);
    assert.deepEqual(await call("set_now", { taskId: null }), { result: null });
    assert.deepEqual(refs((await call("board", { projectId: "Launch" })).doing), [3]);
    assert.deepEqual(refs((await call("list_all", { query: "BANK" })).result), [1]);
    assert.equal((await call("list_events", { taskId: "#3" })).events.at(-1).by, "agent: Claude");
    const [found] = (await call("search", { query: "notes" })).results;
    assert.match((await call("fetch", { id: found.id })).text, /First draft is in/);
  });
}
