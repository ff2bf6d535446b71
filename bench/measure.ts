// How a row is timed.

import type { Exchange } from "./client.ts";
import type { Cost, Daybook, Server } from "./servers.ts";

export interface Result extends Partial<Cost> {
  name: string;
  daybookMs: number;
  baselineMs?: number;
  floorMs?: number;
  peakMegabytes?: number;
}

/** Whatever it does before it gives the request is not timed. */
export type Requests = (n: number) => Exchange | Promise<Exchange>;

export function median(values: number[]): number {
  return Number(values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(3));
}

/** Each server's median. They take turns, so that whatever else the machine does falls on both. */
export async function alternate(
  servers: Server[],
  rounds: number,
  time: (server: Server, n: number) => Promise<number>,
): Promise<number[]> {
  const times = new Map(servers.map((server) => [server, [] as number[]]));
  const deadline = performance.now() + 20_000;
  const turn = Math.ceil(rounds / 30);
  for (let first = 0; first < rounds && performance.now() < deadline; first += turn) {
    for (const [server, all] of times) {
      for (let n = first; n < first + turn; n++) all.push(await time(server, n));
    }
  }
  // The first third warms up.
  return [...times.values()].map((all) => median(all.slice(all.length / 3)));
}

export async function measure(
  name: string,
  servers: [Daybook, ...Server[]],
  requests: Requests,
  rounds: number,
  texts?: string[],
): Promise<Result> {
  const time = async (server: Server, n: number): Promise<number> => {
    const { ms, text } = await server.send(await requests(n));
    texts?.push(text);
    return ms;
  };
  const [daybookMs, baselineMs, floorMs] = await alternate(servers, rounds, time);
  const { text, ...cost } = await servers[0].cost(await requests(rounds));
  texts?.push(text);
  return { name, daybookMs, baselineMs, floorMs, ...cost };
}
