// Every page of the plan and the account.

import { test } from "node:test";
import { fillPlan } from "../../scripts/demo/plan.ts";
import { openDevice, press, signedInDevice } from "./support/browser.js";
import { inspect } from "./support/inspect.js";
import { consentUrl } from "./support/oauth.js";
import { startReceiver } from "./support/receiver.js";
import { setAgentsToWork } from "./support/sample.js";
import { NO_LIMITS, startServer } from "./support/server.js";

const receiver = await startReceiver();
const server = await startServer({ ...NO_LIMITS, DAYBOOK_TRUSTED_TARGETS: receiver.url });
const agent = await server.client("Claude");
await fillPlan(agent);
const approval = await setAgentsToWork(server, agent);
const [owner, stranger] = [await signedInDevice(server), await openDevice()];

test("the console's pages are accessible and fit the screen", async () => {
  await press(owner, "Add a passkey");
  await owner.waitForURL(/did=/);
  const [{ id }] = (await agent.ok("list_projects")).result;
  const { webhook } = await (await server.client("Setup", { kind: "cli" })).rest("POST", "webhooks", {
    url: receiver.url,
    description: "Team chat",
  });
  await agent.ok("update_task", { taskId: "#4", note: "The ferns too" });
  const paths = {
    webhook: `webhooks/${webhook.id}`,
    today: "",
    task: "tasks/1",
    edit: "tasks/1?edit=1",
    project: `projects/${id}`,
    missing: "tasks/99",
    claimed: "tasks/6",
    proposal: "tasks/11",
    approval: `approvals/${approval}`,
  };
  for (const name of "import webhooks notifications board inbox agents activity health search projects archive trash connect approve apps keys settings people more".split(
    " ",
  )) {
    paths[name] = name;
  }
  for (const [name, path] of Object.entries(paths)) {
    await owner.goto(`${server.url}/${path}`);
    await inspect(owner, name);
  }
  await owner.goto(`${server.url}/import`);
  const rows =
    "TYPE,CONTENT,DATE\ntask,Pay rent @home,every 1st\ntask,Renew the passport,5/6/2030\ntask,,\nnote,Soon,\nlink,Photos,";
  await owner
    .getByLabel("Todoist CSV")
    .setInputFiles({ name: "Home.csv", mimeType: "text/csv", buffer: Buffer.from(rows) });
  await press(owner, "Preview");
  await owner.getByText("Nothing has been saved").waitFor();
  await inspect(owner, "preview");
});

test("so are the pages of signing in and connecting", async () => {
  await stranger.goto(server.url);
  await inspect(stranger, "sign-in");
  await stranger.goto(await server.admin("sign-in-link"));
  await inspect(stranger, "link");

  const consent = await consentUrl(server, "Claude Code");
  await owner.goto(consent);
  await inspect(owner, "consent");
  await stranger.goto(consent);
  await inspect(stranger, "waiting");
  await owner.goto(`${server.url}/approve`);
  await owner.getByLabel("Code", { exact: true }).fill(await stranger.locator("p.code").textContent());
  await press(owner, "Look up");
  await owner.getByText("This request began").waitFor();
  await inspect(owner, "request");
  await press(owner, "Allow");
  await stranger.getByText("approved it").waitFor();
  await inspect(stranger, "approved");

  await owner.goto(`${server.url}/people`);
  await owner.getByLabel("Their name").fill("Guest");
  await press(owner, "Make a link");
  await stranger.goto(await owner.locator(".copyable pre").textContent());
  await inspect(stranger, "invitation");
  await press(stranger, "Create my account");
  await stranger.getByText("Nothing is due today").waitFor();
  await inspect(stranger, "first-day");
});
