// Daybook's files, read by the programs that they are for.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import ICAL from "ical.js";
import { press, signedInDevice } from "./support/browser.js";
import { NO_LIMITS, startServer } from "./support/server.js";

const ZONE = "America/New_York";
const server = await startServer(NO_LIMITS);
const folder = mkdtempSync(join(tmpdir(), "daybook-files-"));
after(() => rmSync(folder, { recursive: true }));

async function account() {
  const user = await server.admin("add-user", { name: "Someone", timezone: ZONE });
  return {
    owner: await server.client("Scripts", { kind: "cli", user }),
    page: () => signedInDevice(server, {}, user),
  };
}

test("ical.js expands the feed to the days and times that completing the tasks gives", async () => {
  const { owner } = await account();
  const year = new Date().getFullYear() + 1;
  const series = [
    ["03-01", "FREQ=DAILY;INTERVAL=3"],
    ["03-02", `FREQ=DAILY;INTERVAL=2;UNTIL=${year}0316`],
    ["02-20", "FREQ=WEEKLY;COUNT=6"],
    ...["02-01", "02-02", "02-03", "02-04"].map((day) => [day, "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,SU;COUNT=7"]),
    ["10-20", "FREQ=WEEKLY;BYDAY=TU,FR"],
    ["01-31", "FREQ=MONTHLY;COUNT=8"],
    ["01-10", "FREQ=MONTHLY;BYMONTHDAY=30;COUNT=8"],
    ["01-20", "FREQ=MONTHLY;INTERVAL=2;BYMONTHDAY=15"],
    ["01-05", "FREQ=MONTHLY;BYMONTHDAY=-1"],
    ["01-25", "FREQ=MONTHLY;BYDAY=2SU"],
    ["01-02", "FREQ=MONTHLY;BYDAY=5FR"],
    ["03-12", "FREQ=YEARLY"],
  ].map(([day, repeat]) => [`${year}-${day}`, repeat]);
  series.push([`${Math.ceil(year / 4) * 4}-02-29`, "FREQ=YEARLY"]);
  const tasks = [];
  for (const [dueDate, repeat] of series) {
    for (const dueTime of ["23:30", undefined])
      tasks.push(
        await owner.ok("add_task", { title: `${repeat}, "é";\n`.repeat(3), dueDate, dueTime, repeat }),
      );
  }

  const { feed } = await owner.rest("POST", "/calendar/feed");
  const calendar = new ICAL.Component(ICAL.parse(await (await fetch(feed.url)).text()));
  const events = calendar.getAllSubcomponents("vevent").map((event) => new ICAL.Event(event));
  // Through the instant, so that the feed's own VTIMEZONE is what is tested.
  const local = (time) =>
    time.isDate ? time.toString() : time.toJSDate().toLocaleString("sv", { timeZone: ZONE }).slice(0, 16);
  for (const task of tasks) {
    const own = events.filter(({ uid }) => uid.startsWith(task.id));
    const expanded = own.flatMap((event) => {
      const iterator = event.iterator();
      return Array.from({ length: 9 }, () => iterator.next()?.clone()).filter(Boolean);
    });
    const completed = [];
    for (
      let next = task;
      next && completed.length < 9;
      { next } = await owner.ok("complete_task", { taskId: next.id })
    ) {
      completed.push([next.dueDate, next.dueTime].join(" ").trim());
    }
    assert.deepEqual([own[0].summary, expanded.map(local).slice(0, 9)], [task.title, completed]);
  }
});

test("Backlog.md reads the downloaded folder, and the console imports it again", async () => {
  const from = await account();
  const acceptance = [{ text: "It opens: fully", met: true }, { text: "It closes" }];
  await from.owner.ok("add_task", {
    title: 'Fix: the "café" door #1',
    acceptance,
    labels: ["a b"],
    note: "## Why\nIt sticks.",
    status: "doing",
  });
  await from.owner.ok("add_task", { title: "Buy oil", priority: "high" });
  await from.owner.ok("add_task", { title: "[Paint] it", dependsOn: ["#1", "#2"], parentId: "#1" });
  await from.owner.ok("complete_task", { taskId: "#2", proof: { summary: "Bought" } });
  const page = await from.page();
  await page.goto(`${server.url}/import`);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Backlog.md" }).click(),
  ]);
  execFileSync("tar", ["-xf", await download.path(), "-C", folder]);

  const read = (number) => {
    const { task } = JSON.parse(
      execFileSync("backlog", ["task", "view", number, "--json"], { cwd: folder, stdio: "pipe" }),
    );
    return [
      task.title,
      task.status,
      task.acceptanceCriteria.map(({ text, checked }) => ({ text, met: checked })),
      task.dependencies,
      task.description,
    ];
  };
  assert.deepEqual(["1", "2", "3"].map(read), [
    [
      'Fix: the "café" door #1',
      "In Progress",
      acceptance.map((criterion) => ({ met: false, ...criterion })),
      [],
      "## Why\nIt sticks.",
    ],
    ["Buy oil", "Done", [], [], null],
    ["[Paint] it", "To Do", [], ["TASK-1", "TASK-2"], null],
  ]);

  const to = await account();
  const other = await to.page();
  await other.goto(`${server.url}/import`);
  await other.getByLabel("Backlog.md folder").setInputFiles(join(folder, "backlog"));
  await press(other, "Preview");
  await other.getByText("3 tasks to add, 1 skipped, 0 failed").waitFor();
  assert.equal((await to.owner.ok("list_all")).total, 0);
  await press(other, "Import 3 tasks");
  await other.getByText("3 tasks added").waitFor();
  assert.equal((await to.owner.ok("get_task", { taskId: "#3" })).task.dependsOn.length, 2);
});

test("a long import shows its progress, and a large export streams from its link", async () => {
  const { owner, page: open } = await account();
  const rows = Array.from({ length: 3000 }, (_, index) => `task,Task ${index},${"Some words. ".repeat(10)}`);
  writeFileSync(join(folder, "long.csv"), `TYPE,CONTENT,DESCRIPTION\n${rows.join("\n")}`);
  const page = await open();
  await page.goto(`${server.url}/import`);
  await page.getByLabel("Todoist CSV").setInputFiles(join(folder, "long.csv"));
  await press(page, "Preview");
  const { promise: isSeen, resolve } = Promise.withResolvers();
  await page.getByText("3000 tasks to add").waitFor();
  await page.route("**/import", (route) => isSeen.then(() => route.continue()));
  await press(page, "Import 3000 tasks");
  await page.getByRole("progressbar", { name: "Importing 3000 tasks" }).waitFor().then(resolve);
  await page.getByText("3000 tasks added").waitFor();

  const { download } = await owner.rest("GET", "export?format=json");
  assert.equal((await (await fetch(download.url)).json()).tasks.length, 3000);
});
