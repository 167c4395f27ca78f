// Edit writes exactly what was meant.

import { readFileSync } from "node:fs";
import { deflateSync, gunzipSync, gzipSync, inflateSync } from "node:zlib";
import { addSchema, downloaded, enter, expect, expectAccessible, finding, open, openDialog, pickFiles, settled, test } from "./support/helpers.js";

const record = (name, fields) => JSON.stringify({ type: "record", name, fields });
const PARCEL = record("Parcel", [{ name: "id", type: "long" }, { name: "city", type: "string" }]);
const part = (page, name) => page.getByRole("dialog").getByRole("group", { name, exact: true });
const bytes = (page) => part(page, "Value").locator(".draft-bytes pre");
const command = (page) => part(page, "Produce").locator("pre");
const value = (page) => page.getByLabel("Value to encode");
const kcat = (fields) => JSON.stringify({ topic: "parcels", partition: 2, offset: 5, tstype: "create", ts: 1, broker: 1, key: "k1", ...fields });
const caseFile = (path) => readFileSync(`tests/cases/${path}`, "utf8");

async function edit(page) {
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await settled(page);
}

async function replace(page, old, replacement) {
  await expect(value(page)).toHaveValue(new RegExp(old));
  await value(page).fill((await value(page).inputValue()).replace(old, replacement));
  await settled(page);
}

const saved = (page) => downloaded(page, () => part(page, "Value").getByRole("button", { name: "File", exact: true }).click());

test.beforeEach(({ page }) => open(page));

const WITHOUT_VALUE = {
  "Java's array address":
    "ConsumerRecord(topic = parcels, partition = 2, leaderEpoch = 0, offset = 5, CreateTime = 1790000000000, serialized key size = 2, " +
    "serialized value size = 9, headers = RecordHeaders(headers = [], isReadOnly = false), key = k1, value = [B@1b6d3586)",
  "kcat's payload_error": kcat({ payload: null, payload_error: "Invalid CP1 magic byte 123" }),
};
for (const [name, input] of Object.entries(WITHOUT_VALUE)) {
  test(`${name} gives no command until a value is given`, async ({ page }) => {
    await enter(page, input);
    await edit(page);
    await expect(part(page, "Value")).toContainText("The input does not tell the value");
    await expect(command(page)).toHaveCount(0);
    await value(page).fill("new");
    await expect(command(page)).toContainText("printf 'k1<key>new'");
  });
}

test("a value that its tool cut off gives no command until it is accepted", async ({ page }) => {
  await enter(page, "<Buffer 68 65 6c 6c 6f 20 77 6f 72 6c 64 ... 120 more bytes>");
  await edit(page);
  await page.getByLabel("Key to encode").fill("k");
  await replace(page, "world", "Kafka");
  await expect(part(page, "Value")).toContainText("The input is cut short");
  await expect(command(page)).toHaveCount(0);
  await page.getByRole("button", { name: "Use it as it is" }).click();
  await expect(command(page)).toContainText("k<key>hello Kafka");
});

test("a key that the input does not tell is asked for", async ({ page }) => {
  await enter(page, '{"id": 1}');
  await edit(page);
  await expect(command(page)).toHaveCount(0);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Send no key" }).click();
  await expect(command(page)).toContainText(`printf '{"id": 1}'`);
});

test("Glue's zlib and an application's gzip are put back around the changed body", async ({ page }) => {
  const guid = "0f8fad5b-d9cb-469f-a165-70867728950e";
  const prefix = `0305${guid.replaceAll("-", "")}`;
  await addSchema(page, PARCEL, guid);
  await enter(page, prefix + deflateSync(Buffer.from("02084f736c6f", "hex")).toString("hex"));
  await edit(page);
  await replace(page, "Oslo", "Ulm");
  const glue = await saved(page);
  expect([glue.subarray(0, 18), inflateSync(glue.subarray(18))].map((it) => it.toString("hex"))).toEqual([prefix, "0206556c6d"]);
  await page.keyboard.press("Escape");

  await enter(page, gzipSync('{"city":"Oslo"}').toString("hex"));
  await edit(page);
  await replace(page, "Oslo", "Ulm");
  expect(String(gunzipSync(await saved(page)))).toBe('{"city":"Ulm"}');
  await page.getByLabel("Wrapped in gzip").uncheck();
  await expect(bytes(page)).toContainText("7b 22 63");
});

test("bytes after a compressed stream are reported", async ({ page }) => {
  await enter(page, `${gzipSync('{"city":"Oslo"}').toString("hex")}0206556c6d`);
  await expect(finding(page, "trailing-bytes")).toContainText("5 bytes left over");
});

test("a record of an Avro file is encoded with the file's schema", async ({ page }) => {
  await pickFiles(page, ["tests/cases/logs/avro-container-null/parcels.avro"]);
  await edit(page);
  const before = await bytes(page).textContent();
  await value(page).fill(`${await value(page).inputValue()} `);
  await expect(part(page, "Value")).not.toContainText("untouched");
  await expect(bytes(page)).toHaveText(before);
});

test("unframed Protobuf is edited as the message that the inspector shows", async ({ page }) => {
  await addSchema(page, "syntax = 'proto3'; message Ping { string host = 1; } message Order { string id = 1; int32 count = 2; }");
  await enter(page, ["\n\u0001a\u0010\u0005", "\n\u0001b\u0010\u0006", "\n\u0001c\u0010\u0007", "\n\u0001d\u0010\u0008", "\n\u0004last"].map((payload, offset) => kcat({ payload, offset })).join("\n"));
  await page.getByRole("row").filter({ hasText: "last" }).click();
  await settled(page);
  await edit(page);
  await expect(part(page, "Value").getByLabel("Message")).toHaveValue("Order");
  await replace(page, '"count": 0', '"count": 7');
  await expect(bytes(page)).toHaveText("0a 04 6c 61 73 74 10 07");
});

test("a poison record gets the schema that it fits, and not the oldest", async ({ page }) => {
  const version = (id, schema) => ({ subject: "parcels-value", version: id, id, schema });
  const schemas = [record("Parcel", [{ name: "id", type: "long" }]), PARCEL, record("Parcel", [{ name: "ref", type: "long" }])];
  await addSchema(page, JSON.stringify(schemas.map((schema, index) => version(index + 1, schema))));
  await enter(page, kcat({ payload: '{"id":1,"city":"Ulm"}' }));
  await edit(page);
  await part(page, "Value").getByLabel("Format").selectOption("Avro");
  await expect(bytes(page)).toHaveText("00 00 00 00 02 02 06 55 6c 6d");
});

test("a schema that is added in Encode is used there, with its id and its json_name", async ({ page }) => {
  const dialog = await openDialog(page, "Encode");
  await part(page, "Value").getByLabel("Format").selectOption("Protobuf");
  await value(page).fill('{"ref": "ord-7", "cents": 1250}');
  await dialog.getByRole("button", { name: "Add a schema" }).click();
  await dialog.getByLabel("Id of the new schema").fill("7");
  await dialog.getByLabel("Paste a schema").fill(caseFile("encode/encode-json-name/s.proto"));
  await dialog.getByRole("button", { name: "Add", exact: true }).click();
  await expect(bytes(page)).toHaveText("00 00 00 00 07 00 0a 05 6f 72 64 2d 37 10 e2 09");
  await expect(dialog.getByLabel("Paste a schema")).toHaveCount(0);
});

test("a field that breaks its logical type stays as it is", async ({ page }) => {
  await addSchema(page, record("A", [{ name: "ref", type: { type: "string", logicalType: "uuid" } }, { name: "city", type: "string" }]), 7);
  await enter(page, "00 00 00 00 07 06 6e 2f 61 08 4f 73 6c 6f");
  await edit(page);
  await replace(page, "Oslo", "Ulm");
  await expect(bytes(page)).toHaveText("00 00 00 00 07 06 6e 2f 61 06 55 6c 6d");
});

test("a Decimal gains no precision, and an unknown field stays", async ({ page }) => {
  await addSchema(page, "syntax = 'proto3'; import 'confluent/type/decimal.proto'; message A { string id = 1; confluent.type.Decimal sum = 2; }", 7);
  await enter(page, "00 00 00 00 07 00 0a 01 78 12 05 0a 01 7b 18 02 78 09");
  await edit(page);
  await replace(page, '"x"', '"y"');
  await expect(bytes(page)).toHaveText("00 00 00 00 07 00 0a 01 79 12 05 0a 01 7b 18 02 78 09");
});

test("a cut record, and one with kcat's newline, open with the fields that decoded", async ({ page }) => {
  await addSchema(page, PARCEL, 7);
  await enter(page, "00 00 00 00 07 02 08 4f 73");
  await edit(page);
  await expect(part(page, "Value")).toContainText("Decoding stopped in city");
  await replace(page, '"id": 1', '"id": 1, "city": "Ulm"');
  await expect(bytes(page)).toHaveText("00 00 00 00 07 02 06 55 6c 6d");
  await page.keyboard.press("Escape");

  await enter(page, "00 00 00 00 07 04 08 4f 73 6c 6f 0a");
  await edit(page);
  await replace(page, "Oslo", "Ulm");
  await expect(bytes(page)).toHaveText("00 00 00 00 07 04 06 55 6c 6d");
});

test("a changed key drops the old partition, and -1 is refused", async ({ page }) => {
  await enter(page, kcat({ payload: "v" }));
  await edit(page);
  await expect(command(page)).toContainText("-p 2");
  await page.getByLabel("Key to encode").fill("k2");
  await expect(command(page)).toContainText("partitioner=murmur2_random");
  await expect(command(page)).not.toContainText("-p 2");
  await part(page, "Produce").getByLabel("Partition").pressSequentially("-1");
  await expect(part(page, "Produce").getByRole("alert")).toContainText("a whole number from 0");
  await expect(command(page)).toHaveCount(0);
});

test("a draft survives closing the dialog, and editing another record", async ({ page }) => {
  await enter(page, kcat({ payload: "first" }));
  await edit(page);
  await value(page).fill("changed");
  await page.keyboard.press("Escape");
  await edit(page);
  await expect(value(page)).toHaveValue("changed");
  await page.keyboard.press("Escape");

  await enter(page, kcat({ payload: "second" }));
  await edit(page);
  await expect(value(page)).toHaveValue("second");
  await page.getByRole("button", { name: "Earlier draft" }).click();
  await expect(value(page)).toHaveValue("changed");
});

test("a capture command names its file after the record, and says that the offset may be gone", async ({ page }) => {
  await enter(page, WITHOUT_VALUE["Java's array address"]);
  await expect(finding(page, "bytes-not-shown")).toContainText("> parcels-2-5.json");
  await expect(finding(page, "bytes-not-shown")).toContainText("Retention or compaction may have removed that offset");
});

test("Protobuf is written up to the limit of depth, and refused past it", async ({ page }) => {
  await addSchema(page, "syntax = 'proto3'; import 'google/protobuf/struct.proto'; message A { A a = 1; google.protobuf.Struct s = 2; }");
  await openDialog(page, "Encode");
  await part(page, "Value").getByLabel("Format").selectOption("Protobuf");
  await value(page).fill(`${'{"a":'.repeat(500)}null${"}".repeat(500)}`);
  await expect(bytes(page)).toContainText(/^0a \w\w \w\w 0a/);
  await value(page).fill(`${'{"s":'.repeat(500)}1${"}".repeat(500)}`);
  await expect(part(page, "Value").getByRole("alert")).toContainText("nested deeper than the limit of 500");
});

test("the Schemas dialog says when a strict parser would reject a schema", async ({ page }) => {
  await addSchema(page, record("A", [{ name: "order-id", type: "long" }]));
  await expect(await openDialog(page, "Schemas")).toContainText(/A strict parser rejects.*order-id/);
});
