// What the tests of undo, choices and tabs have in common.

import { closeDialog, expect, openDialog, settled } from "./helpers.js";

/** An Avro schema with one int field. */
export const schemaWith = (name, record = "Event") => JSON.stringify({ type: "record", name: record, fields: [{ name, type: "int" }] });

/** Schema 7, and the number 5. */
export const EVENT = "00 00 00 00 07 0a";

export const stored = (page) => page.evaluate(() => ({ ...localStorage }));

export const schemasButton = (page) => page.getByTitle("Schemas");

export const extraField = (page, name) => page.locator(".extra-field").getByLabel(name, { exact: true });

/** Adds the Key, Headers or Topic field, and types into it. */
export async function addField(page, name, text) {
  await page.getByRole("button", { name: `Add ${name}` }).click();
  await expect(extraField(page, name)).toBeFocused();
  await page.keyboard.insertText(text);
  await settled(page);
}

/** Keeps the schemas as a named set. */
export async function keepAs(page, name) {
  const dialog = await openDialog(page, "Schemas");
  await dialog.getByLabel("Name of the set").fill(name);
  await dialog.getByRole("button", { name: "Keep in this browser" }).click();
  await closeDialog(page);
}

/** Clicks a button by its whole name. */
export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
  await settled(page);
}

export async function forgetEverything(page) {
  await openDialog(page, "Options");
  await press(page, "Forget everything");
  await press(page, "Forget");
  await closeDialog(page);
}
