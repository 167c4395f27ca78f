// Nothing is lost to one click or key.

import {
  addSchema, choose, closeDialog, downloaded, drop, enter, example, expect, expectAccessible, field, finding, open,
  openDialog, paste, pasteBox, settled, shareLink, test,
} from "./support/helpers.js";
import { EVENT, addField, extraField, keepAs, press, schemaWith, schemasButton, stored } from "./support/keeping.js";

test.beforeEach(({ page }) => open(page));

for (const place of ["Copy button", "paste box"]) {
  test(`a registry's reply pasted with the focus on the ${place} goes to the slot that waits for it`, async ({ page }) => {
    await enter(page, EVENT);
    await (place === "paste box" ? pasteBox(page) : finding(page, "schema-missing").locator(".command button").first()).click();
    await paste(page, JSON.stringify({ schema: schemaWith("count") }));
    await expect(field(page, "count")).toContainText("5");
    await expect(pasteBox(page)).toHaveValue(EVENT);
    await expect((await openDialog(page, "Schemas")).getByRole("option")).toContainText("schema 7");
  });
}

test("a reply for another schema keeps its own id, and a pasted message is still a message", async ({ page }) => {
  await enter(page, EVENT);
  await paste(page, JSON.stringify({ subject: "s", version: 1, id: 9, schema: schemaWith("other") }));
  await expect(finding(page, "schema-missing")).toBeVisible();
  await expect(schemasButton(page)).toContainText("1");
  await pasteBox(page).selectText();
  await paste(page, '{"type":"record","name":"Abbey Road"}');
  await expect(field(page, "name")).toContainText("Abbey Road");
});

test("a replaced input comes back with its key, headers, topic and choices", async ({ page }) => {
  await enter(page, "00 00 01 00");
  await expect(page.getByRole("button", { name: "Undo" })).toHaveCount(0);
  await addField(page, "Key", "user-1");
  await addField(page, "Headers", "tenant=north");
  await choose(page, "Value format", "base64");
  await addField(page, "Topic", "orders");
  const replacements = [
    () => press(page, "Clear"),
    () => example(page, "Avro, byte by byte"),
    () => drop(page, { "a.json": "{}", "b.json": "{}" }),
    () => page.locator(".tagline, .brand").first().click().then(() => paste(page, "other")),
  ];
  for (const replace of replacements) {
    await replace();
    await expect(extraField(page, "Key")).toHaveCount(0);
    await press(page, "Undo");
    await expect(pasteBox(page)).toHaveValue("00 00 01 00");
    for (const [name, text] of [["Key", "user-1"], ["Headers", "tenant=north"], ["Topic", "orders"]]) {
      await expect(extraField(page, name)).toHaveValue(text);
    }
    await expect(field(page, "value")).toContainText("AAABAA==");
  }
  await expectAccessible(page);
  await press(page, "Redo");
  await expect(pasteBox(page)).toHaveValue("other");
});

test("Ctrl+Z brings back what was typed over, and dropped files", async ({ page }) => {
  await drop(page, { "a.json": '{"first":1}' });
  await enter(page, '{"second":2}');
  await pasteBox(page).selectText();
  await page.keyboard.press("x");
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(field(page, "second")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(field(page, "first")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await expect(field(page, "second")).toBeVisible();
});

test("a stray key does not discard a large paste", async ({ page }) => {
  await paste(page, JSON.stringify({ large: "x".repeat(300_000) }));
  await expect(field(page, "large")).toBeVisible();
  await pasteBox(page).pressSequentially("j ");
  await settled(page);
  await expect(page.locator(".chip")).toContainText("Pasted text");
  await expect(pasteBox(page)).toHaveValue("");
  await expect(field(page, "large")).toBeVisible();
});

const THREE = { "a.avsc": schemaWith("a", "Alpha"), "b.avsc": schemaWith("b", "Beta"), "c.avsc": schemaWith("c", "Alphabet") };

test("editing under a filter changes only the schema that was opened", async ({ page }) => {
  await drop(page, THREE);
  await keepAs(page, "staging");
  const dialog = await openDialog(page, "Schemas");
  await dialog.getByLabel("Filter schemas").fill("Alpha");
  await dialog.getByRole("option", { name: "a.avsc" }).click();
  await press(page, "Edit");
  await dialog.getByLabel("The schema's text").selectText();
  await page.keyboard.type('"string"', { delay: 30 });
  await expect(dialog.getByLabel("The schema's text")).toHaveValue('"string"');
  const set = (await stored(page))["magicbyte.schemas.staging"];
  for (const text of ['"string"', THREE["b.avsc"], THREE["c.avsc"]]) expect(set).toContain(text);
  await expect(dialog.getByRole("button", { name: "Undo" })).toBeVisible();
});

test("removing takes only what is shown, once, and can be undone", async ({ page }) => {
  await drop(page, THREE);
  await keepAs(page, "staging");
  const before = await stored(page);
  const dialog = await openDialog(page, "Schemas");
  await dialog.getByRole("button", { name: "Remove", exact: true }).dblclick({ delay: 100 });
  await expect(dialog.getByRole("option")).toHaveCount(2);
  await press(page, "Undo");
  await dialog.getByLabel("Filter schemas").fill("Alpha");
  await press(page, "Remove these");
  await expect(dialog).toContainText("Removed 2 schemas");
  await expectAccessible(page);
  await dialog.getByLabel("Filter schemas").fill("");
  await expect(dialog.getByRole("option")).toHaveText([/b\.avsc/]);
  await press(page, "Remove all");
  await press(page, "Delete the set");
  for (let step = 0; step < 3; step++) await press(page, "Undo");
  await expect(dialog.getByRole("option")).toHaveCount(3);
  expect(await stored(page)).toEqual(before);
});

test("starting a new set can be undone", async ({ page }) => {
  await addSchema(page, schemaWith("kept"), 5);
  await keepAs(page, "staging");
  await openDialog(page, "Schemas");
  await choose(page, "Set:", "Start a new set");
  await closeDialog(page);
  await drop(page, THREE);
  const dialog = await openDialog(page, "Schemas");
  for (const item of ["Start a new set", "staging"]) {
    await choose(page, "Set:", item);
    await expect(dialog.getByRole("option", { name: "a.avsc" })).toHaveCount(0);
    await press(page, "Undo");
    await expect(dialog.getByRole("option")).toHaveCount(3);
  }
});

test("opening a share file, or a link in the open tab, can be undone", async ({ page }) => {
  await enter(page, '{"shared":1}');
  const link = await shareLink(page);
  const file = await downloaded(page, () => page.getByRole("dialog").getByRole("button", { name: /file/ }).click());
  await closeDialog(page);
  await addSchema(page, schemaWith("count"), 7);
  await enter(page, EVENT);
  for (const openShared of [() => drop(page, { "record.magicbyte": file }), () => page.goto(link)]) {
    await openShared();
    await expect(field(page, "shared")).toBeVisible();
    await press(page, "Undo");
    await expect(field(page, "count")).toContainText("5");
  }
});

test("a corrected schema replaces the broken or older copy of its file or id", async ({ page }) => {
  const expectOnly = async (name) => {
    await expect(field(page, name)).toContainText("5");
    await expect(schemasButton(page).locator(".badge")).toHaveText("1");
  };
  await enter(page, EVENT);
  await drop(page, { "event.avsc": schemaWith("count").slice(0, -3) });
  await drop(page, { "event.avsc": schemaWith("mended") });
  await expectOnly("mended");
  await press(page, "Undo");
  await openDialog(page, "Schemas");
  await press(page, "Remove all");
  await closeDialog(page);

  await addSchema(page, "{broken", 7);
  await addSchema(page, schemaWith("first"), 7);
  await expectOnly("first");
  await drop(page, { "reply.json": JSON.stringify({ subject: "s", version: 2, id: 7, schema: schemaWith("second") }) });
  await expectOnly("second");
  await expect(page.getByText("Replaced schema 7")).toBeVisible();
  await drop(page, { "reply.json": JSON.stringify({ subject: "s", version: 3, id: 8, schema: schemaWith("third") }) });
  await expect(schemasButton(page).locator(".badge")).toHaveText("2");
});

test("a dropped message that mentions a schema is a message", async ({ page }) => {
  const messages = [
    { $schema: "https://example.com/order.json", marker: 1 },
    { type: "record", name: "Abbey Road", marker: 2 },
    { definition: JSON.parse(schemaWith("a")), marker: 3, long: "x".repeat(20_000) },
  ];
  for (const message of messages) {
    await drop(page, { "message.json": JSON.stringify(message) });
    await expect(field(page, "marker")).toContainText(String(message.marker));
  }
  await expect(schemasButton(page).locator(".badge")).toHaveCount(0);
});
