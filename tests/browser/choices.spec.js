// A choice lasts as long as its subject.

import { cpSync } from "node:fs";
import {
  addSchema, choose, closeDialog, drop, enter, expect, field, open, openDialog, paste, pasteBox, pickFiles, pickFolder, test,
} from "./support/helpers.js";
import { ZSTD_SEGMENT } from "./support/homes.js";
import { EVENT, addField, extraField, press, schemaWith, stored } from "./support/keeping.js";

test.beforeEach(({ page }) => open(page));

async function pasteOver(page, text) {
  await pasteBox(page).selectText();
  await paste(page, text);
}

for (const topic of ["", "orders"]) {
  test(`a schema chosen by hand ends with its input, ${topic ? "with" : "without"} a topic`, async ({ page }) => {
    await addSchema(page, schemaWith("seven"), 7);
    await addSchema(page, schemaWith("eight"), 8);
    await enter(page, EVENT);
    if (topic) await addField(page, "Topic", topic);
    await choose(page, "Value schema", "schema 8");
    await expect(field(page, "eight")).toContainText("5");
    await pasteOver(page, "00 00 00 00 07 0c");
    await expect(field(page, "seven")).toContainText("6");
  });
}

test("a format and a character set outlast an edit, but not the input", async ({ page }) => {
  await enter(page, "d0 b4 d0 b0");
  await choose(page, "Value format", "string");
  await (await openDialog(page, "Options")).getByLabel("Character set").selectOption("KOI8-R");
  await closeDialog(page);
  await pasteBox(page).press("End");
  await pasteBox(page).pressSequentially(" 21");
  await expect(field(page, "value")).toContainText("п╢п╟!");
  expect(await stored(page)).toEqual({});
  await pasteOver(page, '{"answer":"да"}');
  await expect(field(page, "answer")).toContainText("да");
});

test("Show aborted ends with its input", async ({ page }) => {
  const segment = "tests/cases/logs/read-committed/00000000000000000000.log";
  await pickFiles(page, segment);
  await page.getByLabel("Show aborted").check();
  expect(await stored(page)).toEqual({});
  await pickFiles(page, segment);
  await expect(page.getByLabel("Show aborted")).not.toBeChecked();
});

test("a leftover key does not turn dropped files into a value", async ({ page }, testInfo) => {
  cpSync(ZSTD_SEGMENT.path, testInfo.outputPath("orders-0/00000000000000000000.log"));
  await addSchema(page, ZSTD_SEGMENT.schema, 7);
  await addField(page, "Key", "user-1");
  await pickFolder(page, testInfo.outputPath("orders-0"));
  await expect(page.locator(".records")).toBeVisible();
  await press(page, "Undo");
  await enter(page, "its value");
  await drop(page, { "other.json": '{"count":5}' });
  await expect(field(page, "count")).toBeVisible();
  await expect(extraField(page, "Key")).toHaveCount(0);
});

test("a size limit may have a unit, and what is no number changes nothing", async ({ page }) => {
  const limit = (await openDialog(page, "Options")).getByLabel("The topic's limit");
  for (const [typed, expected] of [["2MB", "2,000,000"], ["1.5 MiB", "1,572,864"], ["7 apples", "1,572,864"], ["1.000.000", "1,572,864"]]) {
    await limit.selectText();
    await limit.pressSequentially(typed);
    await limit.blur();
    await expect(limit).toHaveValue(expected);
    expect((await stored(page))["magicbyte.settings"]).toContain(`"max_message_bytes":${expected.replaceAll(",", "")}`);
  }
});

test("a client's limit is not the broker's", async ({ page }) => {
  await enter(page, "hello");
  await page.getByRole("tab", { name: "Size" }).click();
  await page.getByLabel("message.max.bytes of librdkafka").fill("10");
  await expect(page.getByRole("listitem", { name: "librdkafka" })).toContainText("Refused");
  await expect(page.getByLabel("Size limit in bytes")).toHaveValue("1,048,588");
  await expect(page.getByText("librdkafka's default")).toHaveCount(0);
  expect(await stored(page)).toEqual({});
});
