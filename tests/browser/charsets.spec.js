// Character sets in the page, against the API.

import { decode, encode } from "../../dist/api.js";
import { choose, closeDialog, enter, expect, field, open, openDialog, settled, test } from "./support/helpers.js";

const SAMPLES = {
  "windows-1252": "€ 5 für Œuvres",
  "KOI8-R": "доставлено",
  "UTF-16BE": "注文 📦",
  Shift_JIS: "注文を発送 ①ｱ髙",
  "EUC-JP": "注文を発送 ｱ",
  "ISO-2022-JP": "注文 to 東京",
  "EUC-KR": "배송 똠방",
  GB18030: "订单 € ñ 📦",
  Big5: "訂單已寄出",
};

async function readAs(page, charset, hex) {
  await enter(page, hex);
  await (await openDialog(page, "Options")).getByLabel("Character set").selectOption(charset);
  await closeDialog(page);
  await choose(page, "Value format", "string");
}

for (const [charset, text] of Object.entries(SAMPLES)) {
  test(`${charset} is written and read as the library does`, async ({ page }) => {
    const hex = Buffer.from(await encode(text, { value: "string", charset })).toString("hex").replace(/..(?!$)/g, "$& ");
    await open(page);
    const value = (await openDialog(page, "Encode")).getByRole("group", { name: "Value", exact: true });
    await page.keyboard.insertText(text);
    await value.getByLabel("Character set").selectOption(charset);
    await expect(value.locator(".draft-bytes pre")).toHaveText(hex);
    await closeDialog(page);
    await readAs(page, charset, hex);
    await expect(field(page, "value")).toContainText(text);
  });
}

test("invalid text stops at the byte that the library names", async ({ page }) => {
  const hex = "92 8d 95 b6 20 61 62 ff 63 64";
  const { findings } = JSON.parse(await decode(hex, { value: "string", charset: "shift_jis" }));
  expect(findings[0].message).toContain("byte 7");
  await open(page);
  await readAs(page, "Shift_JIS", hex);
  await settled(page);
  await expect(page.locator(".magicbyte")).toContainText(findings[0].message.split(". ")[0]);
});
