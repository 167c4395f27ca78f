import {
  addSchema, choose, closeDialog, drop, enter, expect, expectAccessible, field, finding, open, openDialog, pasteBox,
  settled, test,
} from "./support/helpers.js";

const schemaWith = (name) =>
  JSON.stringify({ type: "record", name: "Event", fields: [{ name, type: "int" }, { name: "note", type: ["null", "string"] }] });
const EVENT = "00 00 00 00 07 0a 00";
const stored = (page) => page.evaluate(() => ({ ...localStorage }));

async function keepAs(page, name) {
  const dialog = await openDialog(page, "Schemas");
  await dialog.getByLabel("Name of the set").fill(name);
  await dialog.getByRole("button", { name: "Keep in this browser" }).click();
  return dialog;
}

test("dropped schema files become schemas, and the other files become the input", async ({ page }) => {
  await open(page);
  await drop(page, { "event.avsc": schemaWith("count"), "message.bin": [0, 0, 0, 0, 7, 10, 0] });
  await expect(field(page, "count")).toContainText("5");
  await expect(page.locator(".chip")).toHaveText(/message\.bin/);
  expect(await stored(page)).toEqual({});
});

test("a schema's error points at its line, and can be mended in place", async ({ page }) => {
  await open(page);
  const proto = (type) => `syntax = "proto3";\n\nmessage Event {\n  ${type} count = 1;\n}\n`;
  await drop(page, { "event.proto": proto("int32 int32") });
  const dialog = await openDialog(page, "Schemas");
  await expect(dialog.getByRole("alert")).toContainText("Line 4");
  await expect(dialog.locator(".marked")).toContainText("int32 int32 count");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("The schema's text").fill(proto("int32"));
  await expect(dialog.getByRole("alert")).toHaveCount(0);
});

test("named sets keep two schemas with one id apart, and outlast the tab", async ({ page }) => {
  await open(page);
  await addSchema(page, schemaWith("staged"), 7);
  await keepAs(page, "staging");
  await choose(page, "Set:", "Start a new set");
  await closeDialog(page);
  await addSchema(page, schemaWith("live"), 7);
  await keepAs(page, "production");

  await open(page);
  await enter(page, EVENT);
  await expect(field(page, "live")).toBeVisible();
  await openDialog(page, "Schemas");
  await choose(page, "Set:", "staging");
  await closeDialog(page);
  await expect(field(page, "staged")).toBeVisible();
});

test("options and a topic's formats are remembered, payloads are not, and all can be forgotten", async ({ page }) => {
  const enterWithTopic = async () => {
    await open(page);
    await enter(page, "secret payload");
    await page.getByRole("button", { name: "Add Topic" }).click();
    await page.keyboard.insertText("orders");
    await expect(page.locator(".coordinates")).toContainText("orders");
  };
  await enterWithTopic();
  await choose(page, "Value format", "base64");
  await (await openDialog(page, "Options")).getByLabel("Show null fields").uncheck();
  await expectAccessible(page);
  expect(JSON.stringify(await stored(page))).not.toContain("secret");

  await enterWithTopic();
  await expect(field(page, "value")).toContainText("c2VjcmV0IHBheWxvYWQ=");
  const dialog = await openDialog(page, "Options");
  await expect(dialog.getByLabel("Show null fields")).not.toBeChecked();
  await dialog.getByRole("button", { name: "Forget everything" }).click();
  expect(await stored(page)).not.toEqual({});
  await dialog.getByRole("button", { name: "Forget", exact: true }).click();
  await expect(field(page, "value")).toContainText("secret payload");
  expect(await stored(page)).toEqual({});
});

test("full storage gets a message, and the schemas stay", async ({ page }) => {
  await open(page);
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // Try half as much.
      }
    }
  });
  await addSchema(page, schemaWith("count"), 7);
  await expect(await keepAs(page, "staging")).toContainText("storage is full");
  await closeDialog(page);
  await enter(page, EVENT);
  await expect(field(page, "count")).toBeVisible();
});

test("blocked storage gets a message once there is something to keep", async ({ page }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("blocked", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  });
  await open(page);
  await expect(page.getByText("blocks storage")).toHaveCount(0);
  const dialog = await openDialog(page, "Options");
  await dialog.getByLabel("Show null fields").uncheck();
  await expect(dialog).toContainText("blocks storage");
});

// As version 1 stores them, with one setting missing and one from a later release. They must open for good.
const VERSION_1 = {
  "magicbyte.settings":
    '1:{"theme":"dark","schema_set":"live","charset":"KOI8-R","avro_omit_nulls":true,"avro_plain_unions":true,"later":[1],' +
    '"topics":[{"name":"orders","key":{},"value":{"format":"base64"}}],"max_message_bytes":5000,"read_uncommitted":true}',
  "magicbyte.schemas.live": '1:\x01\x01\x017\x06a.avsc\x05"int"',
};

test("what version 1 stored is read", async ({ page }) => {
  await page.addInitScript((stored) => Object.assign(localStorage, stored), VERSION_1);
  await open(page);
  await enter(page, "00 00 00 00 07 0a");
  await expect(field(page, "data")).toContainText("5");
  await page.getByRole("button", { name: "Add Topic" }).click();
  await page.keyboard.insertText("orders");
  await expect(field(page, "value")).toContainText("AAAAAAcK");

  const dialog = await openDialog(page, "Options");
  await expect(dialog.getByLabel("Show null fields")).not.toBeChecked();
  await expect(dialog.getByLabel("Plain unions")).toBeChecked();
  await expect(dialog.getByLabel("Character set")).toHaveValue("KOI8-R");
  await expect(dialog.getByLabel("The topic's limit")).toHaveValue("5,000");
  await expect(dialog.getByLabel("Theme")).toHaveValue("Dark");
  await dialog.getByLabel("Short branch names").check();
  await settled(page);
  const [before, after] = [VERSION_1, await stored(page)].map((all) => JSON.parse(all["magicbyte.settings"].slice(2)));
  // The character set and Show aborted were in force for the first input, and are no longer stored.
  for (const name of ["later", "charset", "read_uncommitted"]) delete before[name];
  expect(after).toMatchObject({ ...before, avro_short_names: true, charset: null, isolation: "read_committed" });
});

test("two tabs that add to one set keep each other's schemas", async ({ page, context }) => {
  await open(page);
  await addSchema(page, schemaWith("first"), 5);
  await keepAs(page, "staging");
  await closeDialog(page);
  const other = await context.newPage();
  await open(other);
  await addSchema(other, schemaWith("second"), 6);
  await page.bringToFront();
  await expect(page.getByRole("button", { name: "Schemas staging 2" })).toBeVisible();
  await addSchema(page, schemaWith("third"), 7);
  await open(page);
  await expect(page.getByRole("button", { name: "Schemas staging 3" })).toBeVisible();
});

test("data of another format version is reported and not used", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("magicbyte.settings", "0:old"));
  await open(page);
  await expect(page.getByText("another version")).toBeVisible();
});

test("a worker that dies is reported, and the input is read again", async ({ page }) => {
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(...settings) {
        super(...settings);
        window.lastWorker = this;
      }
    };
  });
  await open(page);
  await enter(page, EVENT);
  await page.evaluate(() => window.lastWorker.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })));
  await expect(page.getByText("Your input is kept")).toBeVisible();
  await expect(pasteBox(page)).toHaveValue(EVENT);
  await expect(finding(page, "schema-missing")).toBeVisible();
  await addSchema(page, schemaWith("count"), 7);
  await expect(field(page, "count")).toContainText("5");
});

test("a lone file becomes the value beside a key that was typed", async ({ page }) => {
  await open(page);
  await page.getByRole("button", { name: "Add Key" }).click();
  await page.keyboard.insertText("user-1");
  await drop(page, { "value.json": '{"count":5}' });
  await expect(field(page, "count")).toContainText("5");
  await expect(field(page, "key")).toContainText("user-1");
});
