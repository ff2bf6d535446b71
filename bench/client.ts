// A lean MCP client, so that what is timed is the server.

import { Agent, request } from "node:http";

const VERSION = "2026-07-28";
const META = {
  "io.modelcontextprotocol/protocolVersion": VERSION,
  "io.modelcontextprotocol/clientCapabilities": {},
};
const agent = new Agent({ keepAlive: true });

export interface Exchange {
  method: "GET" | "POST";
  path: string;
  headers: Record<string, string>;
  body?: string;
}

export interface Timed {
  ms: number;
  text: string;
}

export function rpc(method: string, params: { name?: string; [name: string]: unknown } = {}): Exchange {
  return {
    method: "POST",
    path: "/mcp/plan",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": VERSION,
      "mcp-method": method,
      ...(params.name && { "mcp-name": params.name }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta: META } }),
  };
}

export function tool(name: string, args: object = {}): Exchange {
  return rpc("tools/call", { name, arguments: args });
}

/** Times a request to its last byte. A refusal is an error, so that a quick failure never counts. */
export function send(url: URL, key: string, { method, path, headers, body }: Exchange): Promise<Timed> {
  const length = { "content-length": Buffer.byteLength(body ?? "") };
  const options = { agent, method, headers: { authorization: `Bearer ${key}`, ...length, ...headers } };
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const outgoing = request(new URL(path, url), options, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk));
      response.on("end", () => {
        const ms = performance.now() - started;
        const text = Buffer.concat(chunks).toString();
        const refused = response.statusCode !== 200 || /^.{0,40}"error":|"isError":true/.test(text);
        if (refused) reject(new Error(`${path} ${body?.slice(0, 200)} gave ${text.slice(0, 400)}`));
        else resolve({ ms, text });
      });
    });
    outgoing.on("error", reject).end(body);
  });
}
