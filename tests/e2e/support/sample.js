// A believable plan, for pages to show.

const daysFromNow = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

export async function fillPlan(agent) {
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

/** Gives the owner something to oversee in that plan, and returns the id of a call that waits. */
export async function setAgentsToWork(server, claude) {
  const [codex, owner] = [await server.client("Codex"), await server.client("Scripts", { kind: "cli" })];
  await owner.ok("update_task", {
    taskId: "#6",
    dependsOn: ["#3"],
    acceptance: [{ text: "Every old address redirects", met: true }, { text: "Images load" }],
  });
  await codex.ok("claim_task", { taskId: "#6" });
  await claude.ok("claim_task", { taskId: "#8", minutes: 30 });
  await claude.ok("add_task", {
    title: "Add a page of common questions",
    proposal: true,
    projectId: "Website launch",
    note: "Five of last month's mails asked about the new prices.",
  });
  await codex.ok("request_approval", {
    taskId: "#6",
    action: "Delete the old blog once its posts have moved?",
    detail: "All 48 posts are copied. The old host bills again on the 1st.",
    reversible: false,
    options: [
      { label: "Delete it", consequence: "Its comments are lost" },
      { label: "Keep it for a month", consequence: "One more bill" },
    ],
  });
  await owner.ok("set_tool_policy", { apiKeyId: claude.id, toolName: "delete_task", rule: "ask" });
  const changes = [
    { tool: "update_task", arguments: { taskId: "#3", dueDate: "tomorrow", priority: "high" } },
    { tool: "delete_task", arguments: { taskId: "#7" } },
  ];
  return (await claude.call("apply_changes", { changes })).error.approvalId;
}
