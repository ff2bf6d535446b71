// Repeat rules against an independent RRULE library, on generated rules.

import assert from "node:assert/strict";
import { test } from "node:test";
import rrule from "rrule";
import { NO_LIMITS, startServer } from "./support/server.js";

const WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const STEPS = 6;

const agent = await (await startServer(NO_LIMITS)).client("Agent");

let seed = 20270102;
function random(below) {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}

const day = (date) => date.toISOString().slice(0, 10);
const expand = (rule, start, count) =>
  rrule
    .rrulestr(rule, { dtstart: new Date(start) })
    .all((_, index) => index < count)
    .map(day);

function generate() {
  const someDays = () => [...new Set(Array.from({ length: 1 + random(4) }, () => WEEKDAYS[random(7)]))];
  const patterns = [
    "FREQ=DAILY",
    "FREQ=WEEKLY",
    `FREQ=WEEKLY;BYDAY=${someDays()}`,
    "FREQ=MONTHLY",
    `FREQ=MONTHLY;BYMONTHDAY=${[-1, 1 + random(28), 29 + random(3)][random(3)]}`,
    `FREQ=MONTHLY;BYDAY=${random(2) ? "-" : ""}${1 + random(5)}${WEEKDAYS[random(7)]}`,
    `FREQ=MONTHLY;BYDAY=${WEEKDAYS[random(7)]};BYSETPOS=${[-1, 2, 5][random(3)]}`,
    "FREQ=YEARLY",
  ];
  const pattern = `${patterns[random(patterns.length)]};INTERVAL=${1 + random(4)}`;
  // A task starts on its pattern, and far enough ahead that no occurrence has been missed.
  const [start] = expand(pattern, Date.UTC(2100 + random(8), random(12), 1 + random(31)), 1);
  const until = day(new Date(Date.parse(start) + random(400) * 86_400_000)).replaceAll("-", "");
  return { start, rule: pattern + ["", `;COUNT=${1 + random(8)}`, `;UNTIL=${until}`][random(3)] };
}

/** Where Daybook means to differ from RFC 5545, which skips a month or year that lacks the day. */
function clamps({ rule, start }) {
  const monthDay = /BYMONTHDAY=(\d+)/.exec(rule)?.[1] ?? (/MONTHLY;INTERVAL/.test(rule) && start.slice(8));
  return monthDay > 28;
}

test("completing a task gives the days that its RRULE does", async () => {
  for (let round = 0; round < 250; round++) {
    const { rule, start } = generate();
    if (rule.includes("YEARLY") && start.endsWith("02-29")) continue;
    const first = await agent.ok("add_task", { title: "x", repeat: rule, dueDate: start });
    const days = [];
    for (let task = first; task && days.length < STEPS; ) {
      days.push(task.dueDate);
      task = (await agent.ok("complete_task", { taskId: task.id })).next;
    }
    assert.deepEqual(days, expand(first.rrule, start, STEPS), `${rule} from ${start}, as written back`);
    if (!clamps({ rule, start })) assert.deepEqual(days, expand(rule, start, STEPS), `${rule} from ${start}`);
  }
});
