// What is timed. A row makes its `n`th request; `open(n)` names a task that no row has yet finished with.

import { type Exchange, rpc, tool } from "./client.ts";
import { day, SEARCHED_WORD } from "./data.ts";

export type Row = (n: number, open: (n: number) => string) => Exchange;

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

/** The tools that the baseline lacks, in an order in which each finds what it needs. */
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
};
