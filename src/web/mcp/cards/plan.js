// The card of list_today and board.

/**
 * @typedef {{ ref: number, title: string, status: string, dueDate?: string, dueTime?: string, overdue?: boolean,
 *   priority?: string, blockedReason?: string, claimedBy?: { name: string }, claimExpiresAt?: number }} Task
 * @typedef {Record<"overdue" | "today" | "doneToday" | "todo" | "doing" | "done", Task[]>} Lists
 * @typedef {Lists & { date?: string, now?: Task, truncated?: Record<string, number> }} Result
 */

/** @param {string} day @param {Intl.DateTimeFormatOptions} parts @returns {string} */
function named(day, parts) {
  return new Date(day).toLocaleDateString(undefined, { timeZone: "UTC", day: "numeric", ...parts });
}

/** @param {Task} task @param {string | undefined} today @returns {CardRow} */
function row(task, today) {
  const isOpen = task.status !== "done";
  const isLate = task.overdue || (today && task.dueDate && task.dueDate < today);
  const facts = [
    `#${task.ref}`,
    isOpen && task.dueDate !== today && task.dueDate && named(task.dueDate, { month: "short" }),
    isOpen && task.dueTime,
    isOpen && task.priority === "high" && "High priority",
    isOpen && task.blockedReason && "Blocked",
    (task.claimExpiresAt ?? 0) > Date.now() && task.claimedBy?.name,
  ];
  return {
    title: task.title,
    facts: facts.filter((fact) => typeof fact === "string"),
    path: `/tasks/${task.ref}`,
    tone: isOpen ? (isLate ? "late" : undefined) : "done",
  };
}

/** @param {Result} result @returns {CardView} */
globalThis.viewOf = (result) => {
  const { date, now, truncated } = result;
  /** @param {string} heading @param {keyof Lists} list @returns {CardView["sections"][0]} */
  const section = (heading, list) => ({
    heading,
    total: truncated?.[list] ?? result[list].length,
    rows: result[list].map((task) => row(task, date)),
  });
  if (!date) {
    const sections = [section("To do", "todo"), section("Doing", "doing"), section("Lately done", "done")];
    return { title: "Board", path: "/board", sections, empty: "The board is clear." };
  }
  const lists = [section("Overdue", "overdue"), section("Due today", "today"), section("Done", "doneToday")];
  return {
    title: "Today",
    subtitle: named(date, { weekday: "long", month: "long" }),
    path: "/",
    sections: [{ heading: "Now", total: 1, rows: now ? [row(now, date)] : [] }, ...lists],
    empty: "Nothing is due today.",
  };
};
