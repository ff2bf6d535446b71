// Uploads and jobs, as a client sees them.

import assert from "node:assert/strict";
import { until } from "./server.js";

export const IMPORT = "trigger_bulk_transaction_upload";

/** Gives its s3_key. */
export async function upload({ ok }, body, filename = "statement") {
  const { upload_url, s3_key } = await ok("generate_upload_url", { filename });
  assert.equal((await fetch(upload_url, { method: "PUT", body })).status, 200);
  return s3_key;
}

/** The result of a job, which must complete. */
export async function finished({ call }, { job_id }) {
  let job;
  await until(async () => {
    job = await call("get_job_status", { job_id });
    return job.finished_at;
  });
  assert.equal(job.status, "completed", JSON.stringify(job.error));
  return job.result;
}

/** Outflows of 1 to `count` cents, over March 2026. */
export function longStatement(count, padding = "") {
  const row = (_, index) =>
    `2026-03-${`${1 + Math.floor((index * 31) / count)}`.padStart(2, "0")},Till ${index}${padding},-${((index + 1) / 100).toFixed(2)}\n`;
  return `Date,Description,Amount\n${Array.from({ length: count }, row).join("")}`;
}
