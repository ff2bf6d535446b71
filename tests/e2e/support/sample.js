// Agents at work in the sample plan, for pages to show.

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
