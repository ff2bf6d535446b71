// The REST API against its own OpenAPI document, by tools that others wrote.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mock, test } from "node:test";
import { promisify } from "node:util";
import { Validator } from "@seriousme/openapi-schema-validator";
import { fillPlan } from "../../scripts/demo/plan.ts";
import { schemathesis } from "../../scripts/lib/toolchain.ts";
import { NO_LIMITS, startServer } from "./support/server.js";

const server = await startServer(NO_LIMITS);
// The Worker's outbound requests go through this process's fetch, so no generated webhook leaves the machine.
const realFetch = fetch;
mock.method(globalThis, "fetch", async (input, init) =>
  new URL(input.url ?? input).hostname === "localhost" ? realFetch(input, init) : new Response(),
);
const owner = await server.client("Scripts", { kind: "cli" });
const address = `${server.url}/api/v1/openapi.json`;

test("the document is valid OpenAPI 3.1", async () => {
  const validator = new Validator();
  assert.deepEqual(
    [await validator.validate(await (await fetch(address)).json()), validator.version],
    [{ valid: true }, "3.1"],
  );
});

test("schemathesis finds no fault and no answer outside the document", async (t) => {
  await fillPlan(owner);
  const cwd = mkdtempSync(join(tmpdir(), "daybook-schemathesis-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const checks = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
  ];
  const { stdout } = await promisify(execFile)(
    schemathesis(),
    [
      ...["run", address, "--header", `Authorization: Bearer ${owner.key}`, "--checks", checks.join()],
      ...[
        "--seed",
        "1",
        "--phases",
        "examples,fuzzing",
        "--max-examples",
        process.env.EXAMPLES ?? "12",
        "--suppress-health-check",
        "all",
      ],
      // It would sooner or later revoke the key that it uses.
      ...["--exclude-operation-id", "revoke_key"],
    ],
    { cwd },
  ).catch((failure) => assert.fail(failure.stdout + failure.stderr));
  t.diagnostic(/\d+ generated.*/.exec(stdout)[0]);
  await owner.ok("list_today");
});
