// A lean MCP client, so that what is timed is the server.

import type { Pool } from "undici";

const VERSION = "2026-07-28";
const META = {
  "io.modelcontextprotocol/protocolVersion": VERSION,
  "io.modelcontextprotocol/clientCapabilities": {},
};

export interface Exchange {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: string;
}

export interface Timed {
  ms: number;
  text: string;
}

export function rpc(
  method: string,
  params: { name?: string; uri?: string; [name: string]: unknown } = {},
): Exchange {
  const name = params.name ?? params.uri;
  return {
    method: "POST",
    path: "/mcp/plan",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": VERSION,
      "mcp-method": method,
      ...(name && { "mcp-name": name }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta: META } }),
  };
}

export function tool(name: string, args: object = {}): Exchange {
  return rpc("tools/call", { name, arguments: args });
}

export function rest(method: string, route: string, body?: object): Exchange {
  const path = route.startsWith("/") ? route : `/api/v1/${route}`;
  return { method, path, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
}

export function page(path: string): Exchange {
  return { method: "GET", path, headers: {} };
}

/** Imports a file in the console, with the token of the form on `shown`. */
export function upload(shown: string, content: string): Exchange {
  const parts = [
    ["csrf", csrfOf(shown)],
    ["do", "import_files"],
    ['file; filename="tasks"', content],
  ].map(([name, value]) => `--cut\r\nContent-Disposition: form-data; name=${name}\r\n\r\n${value}\r\n`);
  const headers = { "content-type": "multipart/form-data; boundary=cut" };
  return { method: "POST", path: "/import", headers, body: `${parts.join("")}--cut--` };
}

export function csrfOf(shown: string): string | undefined {
  return /name="csrf" value="(.+?)"/.exec(shown)?.[1];
}

/** Times a request to its last byte. A refusal is an error, so that a quick failure never counts. */
export function send(pool: Pool, key: string, exchange: Exchange): Promise<Timed> {
  const headers = { authorization: `Bearer ${key}`, ...exchange.headers };
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let status = 0;
    const started = performance.now();
    pool.dispatch(
      { ...exchange, headers },
      {
        onRequestStart() {},
        onResponseStart(_, statusCode) {
          status = statusCode;
        },
        onResponseData: (_, chunk) => chunks.push(chunk),
        onResponseError: (_, error) => reject(error),
        onResponseEnd() {
          const ms = performance.now() - started;
          const text = Buffer.concat(chunks).toString();
          const refused = status >= 300 || /^.{0,40}"error":/.test(text) || text.includes('"isError":true');
          if (refused)
            reject(new Error(`${exchange.path} ${exchange.body?.slice(0, 200)} gave ${text.slice(0, 400)}`));
          else resolve({ ms, text });
        },
      },
    );
  });
}
