// Several tabs share one storage.

import { addSchema, choose, closeDialog, enter, expect, expectAccessible, field, open, openDialog, settled, shareLink, test, visit } from "./support/helpers.js";
import { EVENT, addField, forgetEverything, keepAs, press, schemaWith, schemasButton, stored } from "./support/keeping.js";

async function newTab(context) {
  const tab = await context.newPage();
  await open(tab);
  return tab;
}

async function setOption(page, label) {
  await page.bringToFront();
  await (await openDialog(page, "Options")).getByLabel(label).click();
  await closeDialog(page);
}

async function chooseForTopic(page, topic) {
  await enter(page, "hello");
  await addField(page, "Topic", topic);
  await choose(page, "Value format", "base64");
}

const settings = async (page) => JSON.parse((await stored(page))["magicbyte.settings"].slice(2));

test("each tab keeps its own set, and names it on the main screen", async ({ page, context }) => {
  await open(page);
  await addSchema(page, schemaWith("staged"), 7);
  await keepAs(page, "staging");
  const other = await newTab(context);
  await expect(schemasButton(other)).toContainText("staging");
  await openDialog(other, "Schemas");
  await choose(other, "Set:", "Start a new set");
  await closeDialog(other);
  await addSchema(other, schemaWith("live"), 7);
  await keepAs(other, "production");

  for (const [tab, set, name] of [[page, "staging", "staged"], [other, "production", "live"]]) {
    await setOption(tab, "Plain unions");
    await open(tab);
    await enter(tab, EVENT);
    await expect(schemasButton(tab)).toContainText(set);
    await expect(field(tab, name)).toBeVisible();
  }
  await expectAccessible(other);
});

test("tabs merge their settings, also one that has not heard of the other's change", async ({ page, context }) => {
  await page.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await open(page);
  const other = await newTab(context);
  await setOption(other, "Plain unions");
  await chooseForTopic(other, "payments");
  await setOption(page, "Short branch names");
  await chooseForTopic(page, "orders");
  const { topics, ...options } = await settings(page);
  expect(options).toMatchObject({ avro_plain_unions: true, avro_short_names: true });
  expect(topics.map((topic) => topic.name).sort()).toEqual(["orders", "payments"]);
  await other.bringToFront();
  await expect((await openDialog(other, "Options")).getByLabel("Short branch names")).toBeChecked();
});

test("Forget everything holds with a second tab open", async ({ page, context }) => {
  await open(page);
  await chooseForTopic(page, "secret-topic");
  await addSchema(page, schemaWith("count"), 7);
  await keepAs(page, "staging");
  await press(page, "Clear");
  await forgetEverything(await newTab(context));
  await page.bringToFront();
  await expect(schemasButton(page)).not.toContainText("staging");
  await press(page, "Undo");
  expect(await stored(page)).toEqual({});
  await addSchema(page, schemaWith("more"), 8);
  await setOption(page, "Plain unions");
  expect(JSON.stringify(await stored(page))).not.toMatch(/secret-topic|staging/);
});

test("an undo leaves what another tab has added since", async ({ page, context }) => {
  await open(page);
  await addSchema(page, schemaWith("first"), 5);
  await keepAs(page, "staging");
  await openDialog(page, "Schemas");
  await press(page, "Remove all");
  const other = await newTab(context);
  await addSchema(other, schemaWith("second"), 6);
  await press(page, "Undo");
  for (const tab of [page, other]) await expect(schemasButton(tab).locator(".badge")).toHaveText("2");
});

test("a tab opened from a link remembers again once it is cleared", async ({ page }) => {
  await open(page);
  await setOption(page, "Plain unions");
  await enter(page, "hello");
  const link = await shareLink(page);
  await closeDialog(page);
  await setOption(page, "Plain unions");
  await addSchema(page, schemaWith("count"), 7);
  await keepAs(page, "staging");

  await visit(page, link);
  await expect(field(page, "value")).toContainText("hello");
  await setOption(page, "Show null fields");
  await press(page, "Clear");
  await expect(schemasButton(page)).toContainText("staging");
  await setOption(page, "Short branch names");
  await settled(page);
  expect(await settings(page)).toMatchObject({
    schema_set: "staging", avro_plain_unions: false, avro_omit_nulls: false, avro_short_names: true,
  });
});

for (const isKept of [true, false]) {
  test(`a schema added in a link's tab outlasts the link, beside ${isKept ? "a kept set" : "loose schemas"}`, async ({ page }) => {
    await open(page);
    await enter(page, "hello");
    const link = await shareLink(page);
    await closeDialog(page);
    await addSchema(page, schemaWith("mine"), 5);
    if (isKept) await keepAs(page, "staging");
    const before = await stored(page);

    await page.goto(link);
    await expect(schemasButton(page).locator(".badge")).toHaveCount(0);
    await addSchema(page, schemaWith("added"), 7);
    await press(page, "Clear");
    await enter(page, EVENT);
    await expect(field(page, "added")).toContainText("5");
    await expect(schemasButton(page).locator(".badge")).toHaveText(isKept ? "1" : "2");
    expect(await stored(page)).toEqual(before);
  });
}
