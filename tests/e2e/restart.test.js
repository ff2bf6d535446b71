// The runtime is killed in the middle of a job.

import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { finished, IMPORT, longStatement, upload } from "./support/files.js";
import { connect, NO_LIMITS, until } from "./support/server.js";
import { admin, env, url, whileRunning } from "./support/started.js";

Object.assign(env, NO_LIMITS);
const ROWS = 10_000;

/** What the database holds while no server runs. */
function stored(query) {
  const path = globSync("**/d1/**/*.sqlite", { cwd: env.DAYBOOK_STATE }).find(
    (it) => !it.includes("metadata"),
  );
  using database = new DatabaseSync(join(env.DAYBOOK_STATE, path));
  return Object.values(database.prepare(query).get())[0];
}

const count = (kind) => stored(`SELECT count(*) FROM records WHERE kind = '${kind}'`);

test("an import and then a close each finish after a restart, and do nothing twice", async () => {
  let client;
  const importing = await whileRunning(async () => {
    client = connect(url, (await admin("key", "--name", "Books", "--areas", "books")).trim());
    await client.ok("create_business", { name: "Fern Studio" });
    await client.ok("create_bank_account", { name: "Checking" });
    const started = await client.ok(IMPORT, {
      ledger_id: "1000",
      s3_key: await upload(client, longStatement(ROWS)),
    });
    await until(
      async () => (await client.call("get_job_status", { job_id: started.job_id })).progress.done > 0,
    );
    return started;
  }, "SIGKILL");
  assert.ok(
    count("transaction") > 0 && count("transaction") < ROWS,
    `killed at ${count("transaction")} lines`,
  );

  const closing = await whileRunning(async () => {
    assert.equal((await finished(client, importing)).imported, ROWS);
    return client.ok("trigger_month_end_close", { period_end: "2026-03-31", force: true, reason: "A test" });
  }, "SIGKILL");
  assert.deepEqual([stored("SELECT count(*) FROM job_queue"), count("month_end_package")], [1, 0]);

  await whileRunning(async () => {
    const { package_id, closed_through } = await finished(client, closing);
    assert.equal(closed_through, "2026-03-31");
    const { files, net_profit_cents } = await client.ok("get_month_end_package", { package_id });
    assert.equal(net_profit_cents, (-ROWS * (ROWS + 1)) / 2);
    assert.match(await (await fetch(files[0].download_url)).text(), /^%PDF/);
    assert.equal((await client.ok("verify_books")).ok, true);
  });
  assert.deepEqual(
    [count("transaction"), stored("SELECT count(*) FROM entries"), count("month_end_package")],
    [ROWS, ROWS, 1],
  );
});
