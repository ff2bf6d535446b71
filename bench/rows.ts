// What is timed. A row makes its `n`th request; `open(n)` names a task that no row has yet finished with.

import { type Exchange, page, rest, rpc, tool } from "./client.ts";
import { backlogFiles, day, SEARCHED_WORD } from "./data.ts";

export type Row = (n: number, open: (n: number) => string, known: Known) => Exchange;

export interface Known {
  agentId: string;
  webhookId: string;
  /** The result of an earlier row's `n`th request. */
  resultOf<T = { id: string }>(row: string, n: number): T;
}

/** Reads come first, so that each sees the plan as it was seeded. */
export const COMPARED = {
  "tools/list": () => rpc("tools/list"),
  get_task: (n, open) => tool("get_task", { taskId: open(n) }),
  list_today: () => tool("list_today"),
  "list_all 50": () => tool("list_all", { limit: 50 }),
  "list_all 200": () => tool("list_all", { limit: 200 }),
  "list_all search": () => tool("list_all", { limit: 50, query: SEARCHED_WORD }),
  add_task: (n) =>
    tool("add_task", {
      title: `Write report ${n}`,
      note: "Figures first, then the summary.",
      dueDate: day(30),
      labels: ["work"],
      clientId: `add-${n}`,
    }),
  complete_task: (n, open) => tool("complete_task", { taskId: open(n), clientId: `complete-${n}` }),
} satisfies Record<string, Row>;

/** One round of a busy client. */
export const MIX: Row[] = [
  COMPARED.list_today,
  COMPARED.get_task,
  COMPARED.add_task,
  COMPARED["list_all 50"],
  COMPARED.get_task,
];

function onTask(name: string, more: (n: number) => object = () => ({})): Row {
  return (n, open) => tool(name, { taskId: open(n), ...more(n) });
}

function onProposal(madeBy: string, name: string): Row {
  return (n, _, known) => tool(name, { taskId: known.resultOf(madeBy, n).id });
}

const PAGES = [
  "/",
  "/board",
  `/search?q=${SEARCHED_WORD}`,
  "/tasks/1",
  "/projects",
  "/inbox",
  "/agents",
  "/activity",
  "/health",
  "/settings",
  "/import",
  "/webhooks",
  "/notifications",
  "/pulse",
];

/** The tools that the baseline lacks, and the pages, in an order in which each finds what it needs. */
export const ALONE: Record<string, Row> = {
  board: () => tool("board"),
  search: () => tool("search", { query: SEARCHED_WORD }),
  fetch: (n, open) => tool("fetch", { id: open(n) }),
  list_events: () => tool("list_events"),
  get_settings: () => tool("get_settings"),
  update_settings: (n) => tool("update_settings", { defaultReminderMinutes: [n] }),
  add_project: (n) => tool("add_project", { name: `Project ${n}` }),
  update_project: (n) => tool("update_project", { projectId: `Project ${n}`, color: "teal" }),
  list_projects: () => tool("list_projects"),
  delete_project: (n) => tool("delete_project", { projectId: `Project ${n}` }),
  update_task: onTask("update_task", () => ({ checklist: [{ title: "First" }, { title: "Second" }] })),
  check_item: onTask("check_item", () => ({ itemId: "c1" })),
  add_comment: onTask("add_comment", (n) => ({ text: `Comment ${n}` })),
  set_status: onTask("set_status", () => ({ status: "doing" })),
  set_now: onTask("set_now"),
  reschedule_task: onTask("reschedule_task", () => ({ dueDate: day(3) })),
  archive_task: onTask("archive_task"),
  delete_task: onTask("delete_task"),
  list_trash: () => tool("list_trash"),
  restore_task: onTask("restore_task"),
  apply_changes: (n) =>
    tool("apply_changes", {
      changes: Array.from({ length: 20 }, (_, step) => ({
        tool: "add_task",
        arguments: { title: `${n}.${step}` },
      })),
    }),
  claim_task: (n, open) => tool("claim_task", { taskId: open(100 + n) }),
  renew_claim: (n, open) => tool("renew_claim", { taskId: open(100 + n), minutes: 30 }),
  request_approval: (n, open) =>
    tool("request_approval", {
      taskId: open(100 + n),
      action: "Send it?",
      reversible: true,
      options: [{ label: "Yes" }, { label: "No" }],
    }),
  get_approval: (n, _, known) =>
    tool("get_approval", { approvalId: known.resultOf("request_approval", n).id }),
  list_approvals: () => tool("list_approvals"),
  "add_task proposal": (n) => tool("add_task", { title: `Idea ${n}`, proposal: true }),
  agent_brief: () => tool("agent_brief"),
  plan_health: () => tool("plan_health"),
  "resources/read today": () => rpc("resources/read", { uri: "daybook://today" }),
  "prompts/get plan_day": () => rpc("prompts/get", { name: "plan_day" }),
  ...Object.fromEntries(PAGES.map((path) => [`page ${path}`, () => page(path)])),
  decide_approval: (n, _, known) =>
    tool("decide_approval", { approvalId: known.resultOf("request_approval", n).id, optionId: "o1" }),
  release_task: (n, open) => tool("release_task", { taskId: open(100 + n) }),
  claim_next: () => tool("claim_next"),
  reject_proposal: onProposal("add_task proposal", "reject_proposal"),
  "restore_task proposal": onProposal("add_task proposal", "restore_task"),
  accept_proposal: onProposal("add_task proposal", "accept_proposal"),
  "add_task duplicate": (n) => tool("add_task", { title: `Idea ${n}`, proposal: true }),
  merge_proposal: (n, open, known) =>
    tool("merge_proposal", { taskId: known.resultOf("add_task duplicate", n).id, intoTaskId: open(200 + n) }),
  "list_events of a task": (n, open) => tool("list_events", { taskId: open(200 + n) }),
  undo_change: (n, _, known) =>
    tool("undo_change", {
      eventId: known.resultOf<{ events: { id: string }[] }>("list_events of a task", n).events.at(-1)?.id,
    }),
  pause_agents: (n) => tool("pause_agents", { paused: n % 2 === 1 }),
  set_tool_policy: (n, _, { agentId }) =>
    tool("set_tool_policy", { apiKeyId: agentId, toolName: "*", rule: n % 2 ? "ask" : "deny" }),
  get_agent_controls: () => tool("get_agent_controls"),
  "GET /tasks/{t}": (n, open) => rest("GET", `tasks/${open(n).slice(1)}`),
  "GET /tasks?limit=50": () => rest("GET", "tasks?limit=50"),
  "GET /today": () => rest("GET", "today"),
  "POST /tasks": (n) => rest("POST", "tasks", { title: `By REST ${n}` }),
  "PATCH /tasks/{t}": (n, open) => rest("PATCH", `tasks/${open(n).slice(1)}`, { note: `Note ${n}` }),
  "POST /keys": (n) => rest("POST", "keys", { name: `Key ${n}` }),
  "GET /keys": () => rest("GET", "keys"),
  "GET /openapi.json": () => rest("GET", "openapi.json"),
  ...Object.fromEntries(
    ["json", "markdown", "ics"].map((format) => [
      `export_plan ${format}`,
      () => tool("export_plan", { format }),
    ]),
  ),
  export_backlog: () => tool("export_backlog"),
  "import_backlog 20": (n) => tool("import_backlog", { files: backlogFiles(20, `R${n}`) }),
  "POST /webhooks/{id}/test": (_n, _open, { webhookId }) => rest("POST", `webhooks/${webhookId}/test`),
  "GET /webhooks/{id}/deliveries": (_n, _open, { webhookId }) =>
    rest("GET", `webhooks/${webhookId}/deliveries`),
};
