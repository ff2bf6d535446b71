// Times Daybook beside the baseline, then its other tools alone. docs/performance.md has the method.

import { parseArgs } from "node:util";
import { build } from "../scripts/lib/build.ts";
import { fail } from "../scripts/lib/process.ts";
import { timeImports } from "./books/imports.ts";
import { surveyBooks } from "./books/survey.ts";
import { type Exchange, page, rest, rpc, upload } from "./client.ts";
import { FILES, type Sample, samples } from "./data.ts";
import { alternate, measure, type Result } from "./measure.ts";
import { ALONE, COMPARED, MIX, type Row } from "./rows.ts";
import { type Cost, type Daybook, type Server, startBaseline, startDaybook, startFloor } from "./servers.ts";

const GOAL = { mean: 2, row: 1.3 };
const CLIENTS = 16;

/** Each answer of each row that has no peer. */
const answers = new Map<string, string[]>();

function requestsOf(row: Row, tasks: Sample[], { agentId, webhookId }: Daybook): (n: number) => Exchange {
  const resultOf = <T>(name: string, n: number): T =>
    JSON.parse(answers.get(name)?.[n] ?? "").result.structuredContent;
  const open = tasks.flatMap((task, index) => (task.doneDaysAgo === undefined ? [`#${index + 1}`] : []));
  // A prime stride spreads the calls over the whole table.
  return (n) => row(n, (index) => open[(index * 7919) % open.length], { agentId, webhookId, resultOf });
}

/** Milliseconds a call, with every client busy. Its cost is that of its dearest call. */
async function measureMix(name: string, servers: [Daybook, ...Server[]], tasks: Sample[]): Promise<Result> {
  const steps = MIX.map((row) => requestsOf(row, tasks, servers[0]));
  const [firstUnused, rounds] = [1000, 30];
  const time = async (server: Server, round: number): Promise<number> => {
    const client = async (_: unknown, index: number): Promise<void> => {
      for (const step of steps) await server.send(step(firstUnused + round * CLIENTS + index));
    };
    const started = performance.now();
    await Promise.all(Array.from({ length: CLIENTS }, client));
    return (performance.now() - started) / (CLIENTS * steps.length);
  };
  const [daybookMs, baselineMs, floorMs] = await alternate(servers, rounds, time);
  const costs: Cost[] = [];
  for (const step of steps) costs.push(await servers[0].cost(step(firstUnused - 1)));
  const most = (field: keyof Cost): number => Math.max(...costs.map((cost) => cost[field]));
  return { name, daybookMs, baselineMs, floorMs, roundTrips: most("roundTrips"), rowsRead: most("rowsRead") };
}

async function* compare(folder: string, size: number): AsyncGenerator<Result> {
  const tasks = samples(size);
  const daybook = await startDaybook(folder, tasks, "agent");
  const servers: [Daybook, ...Server[]] = [daybook, await startBaseline(daybook, tasks), await startFloor()];
  for (const [name, row] of Object.entries<Row>(COMPARED)) {
    // Completing tasks fills Today, which the mixed load reads.
    if (name === "complete_task")
      yield await measureMix(`mixed, ${CLIENTS} clients @${size}`, servers, tasks);
    yield await measure(`${name} @${size}`, servers, requestsOf(row, tasks, daybook), 600);
  }
  await Promise.all(servers.map((server) => server.stop()));
}

async function* survey(folder: string, size: number): AsyncGenerator<Result> {
  const tasks = samples(size);
  const daybook = await startDaybook(folder, tasks, "cli");
  const timed = [...Object.keys(ALONE), ...Object.keys(COMPARED)].map((name) => name.split(" ")[0]);
  const { tools } = JSON.parse((await daybook.send(rpc("tools/list"))).text).result;
  for (const { name } of tools) if (!timed.includes(name)) fail(`${name} needs a row in bench/rows.ts.`);
  for (const [name, row] of Object.entries(ALONE)) {
    const texts: string[] = [];
    answers.set(name, texts);
    yield await measure(`${name} @${size}`, [daybook], requestsOf(row, tasks, daybook), 60, texts);
  }
  await daybook.stop();
}

/** Whole files, each in a workerd that has done nothing as large before. */
async function* inBulk(folder: string): AsyncGenerator<Result> {
  const importing = await startDaybook(folder, [], "cli");
  for (const [format, write] of Object.entries(FILES)) {
    const result = await measure(
      `import ${format}, 2000 tasks`,
      [importing],
      (n) => rest("POST", "import", { content: write(samples(2000), n) }),
      6,
    );
    yield { ...result, peakMegabytes: await importing.peakMegabytes() };
  }
  const { text: form } = await importing.send(page("/import"));
  const wordy = samples(5000).map((task) => ({ ...task, note: "Some words. ".repeat(45) }));
  // The last line of the log is the page's, so there is no cost to report.
  const { name, daybookMs } = await measure(
    "upload 5000 tasks, 3 MB",
    [importing],
    (n) => upload(form, FILES.csv(wordy, 100 + n)),
    3,
  );
  yield { name, daybookMs, peakMegabytes: await importing.peakMegabytes() };
  await importing.stop();
  const exporting = await startDaybook(folder, samples(100_000), "cli");
  for (const format of ["json", "markdown", "ics", "backlog"]) {
    const result = await measure(
      `download ${format} @100000`,
      [exporting],
      () => page(`/export/${format}`),
      3,
    );
    yield { ...result, peakMegabytes: await exporting.peakMegabytes() };
  }
  await exporting.stop();
}

function line(...[name, ...figures]: (string | number | undefined)[]): string {
  return `${name}`.padEnd(48) + figures.map((figure) => `${figure ?? ""}`.padStart(13)).join("");
}

const flag = { type: "boolean" } as const;
const { values: flags } = parseArgs({ options: { json: flag, quick: flag, only: { type: "string" } } });
const print = flags.json ? console.error : console.log;
const folder = build("release");
const parts: Record<string, AsyncGenerator<Result>[]> = {
  compared: [compare(folder, 1000), compare(folder, 100_000)],
  plan: [survey(folder, 1000), survey(folder, 10_000), inBulk(folder)],
  books: [surveyBooks(folder, 10_000), surveyBooks(folder, 1_000_000)],
  imports: [timeImports(folder)],
};
const chosen = flags.only ? parts[flags.only] : Object.values(parts).flat();
const runs = flags.quick
  ? parts.compared.slice(0, 1)
  : (chosen ?? fail(`--only takes ${Object.keys(parts).join(", ")}.`));

print(
  line(
    "call @tasks or postings",
    "Daybook ms",
    "baseline ms",
    "times faster",
    "floor ms",
    "round trips",
    "rows read",
    "wasm MB",
  ),
);
const results: Result[] = [];
for (const run of runs) {
  for await (const result of run) {
    const { name, daybookMs, baselineMs, floorMs, roundTrips, rowsRead, peakMegabytes } = result;
    const ratio = baselineMs && (baselineMs / daybookMs).toFixed(2);
    print(
      line(
        name,
        daybookMs.toFixed(2),
        baselineMs?.toFixed(2),
        ratio,
        floorMs?.toFixed(2),
        roundTrips,
        rowsRead,
        peakMegabytes?.toFixed(0),
      ),
    );
    results.push(result);
  }
}
const ratios = results.flatMap(({ daybookMs, baselineMs }) => (baselineMs ? [baselineMs / daybookMs] : []));
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
if (ratios.length > 0)
  print(
    `\nGeometric mean ${mean.toFixed(2)}× (goal ${GOAL.mean}×); worst row ${Math.min(...ratios).toFixed(2)}× (goal ${GOAL.row}×).`,
  );
if (flags.json) console.log(JSON.stringify(results, null, 2));
