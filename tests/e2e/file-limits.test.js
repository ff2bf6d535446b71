// The largest files and the worst, in the Worker's own memory.

import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32, deflateRawSync } from "node:zlib";
import { IMPORT, longStatement, upload } from "./support/files.js";
import { NO_LIMITS, startServer } from "./support/server.js";

const server = await startServer(NO_LIMITS, "tests/e2e/support/measured.js");
const client = await server.client("Claude", { areas: ["books"] });
await client.ok("create_business", { name: "Fern Studio" });
await client.ok("create_bank_account", { name: "Checking" });

const megabytes = async () => (await fetch(`${server.url}/memory`)).json();
const importing = async (file) =>
  client.call(IMPORT, { ledger_id: "1000", s3_key: await upload(client, file) });

/** Each number is a pair: its bytes, and its value. */
function packed(...numbers) {
  const bytes = ([size, value]) => Array.from({ length: size }, (_, index) => (value / 256 ** index) & 255);
  return Buffer.from(numbers.flatMap(bytes));
}

/** With `claimed`, each part lies about its size. */
function zip(parts, claimed) {
  const [bodies, directory] = [[], []];
  for (const [path, text] of Object.entries(parts)) {
    const [name, data] = [Buffer.from(path), deflateRawSync(text)];
    const shared = packed(
      [2, 20],
      [2, 0],
      [2, 8],
      [4, 0],
      [4, crc32(text)],
      [4, data.length],
      [4, claimed ?? text.length],
      [2, name.length],
      [2, 0],
    );
    directory.push(
      packed([4, 0x02014b50], [2, 20]),
      shared,
      packed([10, 0], [4, Buffer.concat(bodies).length]),
      name,
    );
    bodies.push(packed([4, 0x04034b50]), shared, name, data);
  }
  const [body, listing, count] = [Buffer.concat(bodies), Buffer.concat(directory), Object.keys(parts).length];
  return Buffer.concat([
    body,
    listing,
    packed([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, listing.length], [4, body.length], [2, 0]),
  ]);
}

const workbook = (sheet) => ({
  "xl/workbook.xml": '<workbook><sheets><sheet name="A" r:id="a"/></sheets></workbook>',
  "xl/_rels/workbook.xml.rels":
    '<Relationships><Relationship Id="a" Type="/worksheet" Target="worksheets/a.xml"/></Relationships>',
  "xl/worksheets/a.xml": `<worksheet><sheetData>${sheet}</sheetData></worksheet>`,
});

test("a file past a limit, a zip bomb and an entity bomb are refused within 64 MB", async () => {
  const { upload_url } = await client.ok("generate_upload_url", { filename: "huge.csv" });
  const huge = await fetch(upload_url, { method: "PUT", body: Buffer.alloc((10 << 20) + 1, "a") });
  assert.deepEqual([huge.status, await huge.text()], [413, "A file must be at most 10 MB.\n"]);

  const bomb = workbook(`<row><c t="inlineStr"><is><t>${"a".repeat(200 << 20)}</t></is></c></row>`);
  const entities = Array.from({ length: 12 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`).join(
    "",
  );
  for (const [file, cause] of [
    [longStatement(20_001), /20,000 rows/],
    [zip(bomb), /50 MB/],
    [zip(bomb, 1000), /limit|damaged/],
    [zip(workbook("<row><c><v>1</v></c></row>".repeat(1_500_000))), /rows/],
    [
      `<?xml version="1.0"?><!DOCTYPE d [<!ENTITY e0 "a">${entities}]><Document><BkToCstmrStmt>&e12;</BkToCstmrStmt></Document>`,
      /DTD/,
    ],
  ])
    assert.match((await importing(file)).error, cause);
  assert.ok((await megabytes()) <= 64, `${await megabytes()} MB`);
});

test("a file at both limits is taken within 64 MB", async () => {
  const file = longStatement(20_000, "x".repeat(485));
  assert.ok(file.length > 9.7 * 2 ** 20);
  assert.equal((await importing(file)).imported, 20_000);
  assert.ok((await megabytes()) <= 64, `${await megabytes()} MB`);
});
