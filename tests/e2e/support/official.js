// The official MCP client.

import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import Ajv from "ajv/dist/2020.js";

export const MODERN = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
export const LEGACY = { versionNegotiation: { mode: "legacy" } };

/** It calls only what is listed, and holds every result to its schema. */
export async function official(t, { key, url }, path, options, transport = {}) {
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  const requestInit = { headers: { Authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(path, url), { requestInit, ...transport }));
  t.after(() => client.close());
  const [ajv, { tools }] = [new Ajv({ strict: true }), await client.listTools()];
  const call = async (name, args = {}) => {
    const { inputSchema, outputSchema } = tools.find((tool) => tool.name === name);
    assert.ok(ajv.validate(inputSchema, args), `${name}: ${ajv.errorsText()}`);
    const { structuredContent } = await client.callTool({ name, arguments: args });
    assert.ok(ajv.validate(outputSchema, structuredContent), `${name}: ${ajv.errorsText()}`);
    return structuredContent;
  };
  const ok = async (name, args) => {
    const result = await call(name, args);
    assert.equal(result.error, undefined);
    return result;
  };
  return { client, call, ok };
}
