// Calls the tools of a running Daybook, as any client would.

export interface Result {
  id: string;
  items: { id: string }[];
}

export interface Tools {
  /** Rejects if the call is refused. */
  ok(name: string, args: object): Promise<Result>;
}

/** `onLimit` makes room when the key's limit is used up. */
export function toolsAt(url: string, key: string, onLimit: () => Promise<unknown>): Tools {
  const ok = async (name: string, args: object): Promise<Result> => {
    const response = await fetch(url, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name, arguments: args },
      }),
    });
    const { result, error } = await response.json();
    if (response.headers.has("retry-after")) return onLimit().then(() => ok(name, args));
    if (error || result.isError) throw new Error(`${name}: ${error?.message ?? result.content[0].text}`);
    return result.structuredContent;
  };
  return { ok };
}
