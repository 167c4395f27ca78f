import { addSchema, closeDialog, downloaded, enter, expect, expectAccessible, open, openDialog, test } from "./support/helpers.js";

const PARCEL = JSON.stringify({
  type: "record",
  name: "Parcel",
  fields: [{ name: "id", type: "long" }, { name: "city", type: ["null", "string"] }],
});
const part = (page, name) => page.getByRole("dialog").getByRole("group", { name, exact: true });
const bytes = (page, name) => part(page, name).locator(".draft-bytes pre");

test.beforeEach(({ page }) => open(page));

test("text becomes bytes as it is typed, and survives closing the dialog", async ({ page }) => {
  await openDialog(page, "Encode");
  await page.keyboard.type("hé");
  await expect(bytes(page, "Value")).toHaveText("68 c3 a9");
  await part(page, "Value").getByLabel("Character set").selectOption("windows-1252");
  await expect(bytes(page, "Value")).toHaveText("68 e9");
  await page.keyboard.press("Escape");
  await openDialog(page, "Encode");
  const file = await downloaded(page, () => part(page, "Value").getByRole("button", { name: "File" }).click());
  expect([...file]).toEqual([0x68, 0xe9]);
});

test("Avro is framed with its schema's id, and an error names the field", async ({ page }) => {
  await addSchema(page, PARCEL, 7);
  await openDialog(page, "Encode");
  await part(page, "Value").getByLabel("Format").selectOption("Avro");
  await page.getByRole("button", { name: "Start from the schema's fields" }).click();
  await expect(page.getByLabel("Value to encode")).toHaveValue('{\n  "id": 0,\n  "city": null\n}');
  await page.getByLabel("Value to encode").fill('{"id": 104, "city": 5}');
  await expect(page.getByRole("alert")).toContainText("in city, expected a string, and found 5");
  await page.getByLabel("Value to encode").fill('{"id": 104, "city": "Rome"}');
  await expect(bytes(page, "Value")).toHaveText("00 00 00 00 07 d0 01 02 08 52 6f 6d 65");
  await part(page, "Value").getByLabel("Framing").selectOption("None");
  await expect(bytes(page, "Value")).toHaveText("d0 01 02 08 52 6f 6d 65");
  await expectAccessible(page);
});

test("Edit opens a record with its key and headers, and keeps what is not touched", async ({ page }) => {
  await addSchema(page, PARCEL, 7);
  const record = { topic: "parcels", partition: 2, offset: 5, ts: 1, tstype: "create", headers: ["tenant", "it's"] };
  await enter(page, JSON.stringify({ ...record, key: '{ "k": 1 }', payload: "\0\0\0\0\u0007\u0002\0" }));
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await expect(page.getByLabel("Headers to encode")).toHaveValue("tenant=it's");
  await page.getByLabel("Value to encode").fill('{"id": 2}');
  await expect(part(page, "Key")).toContainText("untouched");
  await expect(part(page, "Produce").locator("pre")).toHaveText(String.raw`printf '{ "k": 1 }<key>\000\000\000\000\007\004\000' |
    kcat -P -b "$BROKER" -t parcels -D '<end>' -K '<key>' -p 2 \ -H 'tenant=it'\''s'`);
  await page.getByRole("button", { name: "Undo changes" }).click();
  await expect(bytes(page, "Value")).toHaveText("00 00 00 00 07 02 00");

  await page.getByLabel("Headers to encode").fill("attempts=0x00000001");
  await expect(part(page, "Produce")).toContainText("kcat cannot produce header attempts: it has a zero byte");
  await closeDialog(page);
});

test("a format that is only read is edited as hex", async ({ page }) => {
  await enter(page, "82 a1 61 01 a1 62 a3 78 79 7a");
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await expect(part(page, "Value")).toContainText("MessagePack can be read here and not written");
  await expect(page.getByLabel("Value to encode")).toHaveValue("82 a1 61 01 a1 62 a3 78 79 7a");
});
