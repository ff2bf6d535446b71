// A believable plan.

import type { Tools } from "./tools.ts";

const daysFromNow = (days: number): string =>
  new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

export async function fillPlan(agent: Tools): Promise<void> {
  for (const project of [
    { name: "Website launch", color: "blue" },
    { name: "Home", color: "amber" },
    { name: "Finances", color: "green" },
  ]) {
    await agent.ok("add_project", project);
  }
  const tasks = [
    {
      title: "Write the launch announcement",
      dueDate: "today",
      projectId: "Website launch",
      labels: ["writing"],
      note: "Short and friendly. Lead with what changes for customers,\nthen the new prices.",
      checklist: [{ title: "Outline", done: true }, { title: "First draft" }, { title: "Screenshots" }],
      links: [{ url: "https://example.com/draft", title: "The draft" }],
    },
    {
      title: "Send the quarterly tax return",
      dueDate: daysFromNow(-1),
      projectId: "Finances",
      priority: "high",
    },
    { title: "Review the pricing page", dueDate: "today", dueTime: "14:00", projectId: "Website launch" },
    { title: "Water the plants", dueDate: "today", repeat: "FREQ=WEEKLY", projectId: "Home" },
    { title: "Book the dentist", dueDate: "today" },
    { title: "Move the old blog posts", projectId: "Website launch", status: "doing" },
    {
      title: "Fix the garden gate",
      projectId: "Home",
      blockedReason: "Waiting for the hinges",
      dueDate: daysFromNow(6),
    },
    { title: "Proofread", parentId: "#1" },
    { title: "Learn the cello" },
    { title: "Duplicate of the tax return" },
  ];
  for (const task of tasks) await agent.ok("add_task", task);
  await agent.ok("update_task", {
    taskId: "#1",
    resumeNote: "The outline is done. Start on the first paragraph.",
  });
  await agent.ok("set_now", { taskId: "#1" });
  await agent.ok("add_comment", {
    taskId: "#1",
    text: "I have gathered last year's announcements in the draft.",
  });
  await agent.ok("complete_task", { taskId: "#5" });
  await agent.ok("archive_task", { taskId: "#9" });
  await agent.ok("delete_task", { taskId: "#10" });
}
