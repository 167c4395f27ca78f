// The single file, the offline copy, embeds and phones.

import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { addSchema, closeDialog, dropFromDisk, enter, example, expect, field, open, pasteBox } from "./support/helpers.js";
import { AVRO, SINGLE_FILE, ZSTD_SEGMENT, avroElement, test } from "./support/homes.js";

test("a folder dropped on the single file is read", async ({ page }, testInfo) => {
  cpSync(ZSTD_SEGMENT.path, testInfo.outputPath("data/orders-3/00000000000000000000.log"));
  await page.goto(SINGLE_FILE);
  await addSchema(page, ZSTD_SEGMENT.schema, 7);
  await dropFromDisk(page, [testInfo.outputPath("data")]);
  await expect(field(page, "carrier")).toContainText("search-999");
  await expect(page.locator(".coordinates")).toContainText("orders");
});

test.describe("after one visit", () => {
  test.use({ serviceWorkers: "allow" });
  const hangs = { "at once": () => {}, "after its headers": (_, response) => response.writeHead(200).write("<!doctype html>") };

  for (const [when, hang] of Object.entries(hangs)) {
    test(`the offline copy opens when the server hangs ${when}`, async ({ page, otherSite }) => {
      otherSite.copy("dist");
      await page.goto(otherSite.url);
      await page.evaluate(() => navigator.serviceWorker.ready);
      await pasteBox(page).waitFor();
      otherSite.close();
      const server = createServer(hang);
      await once(server.listen(Number(new URL(otherSite.url).port), "127.0.0.1"), "listening");
      try {
        await page.reload({ timeout: 15_000 });
        await enter(page, '{"offline":true}');
        await expect(field(page, "offline")).toContainText("true");
      } finally {
        server.close().closeAllConnections();
      }
    });
  }
});

test("an element that was hidden during a theme change follows it", async ({ page, otherSite }) => {
  await page.goto(otherSite.publish(otherSite.embedScript + avroElement()));
  await expect(page.locator(".app")).toHaveCSS("color-scheme", "light");
  await page.evaluate(async () => {
    const steps = [() => (document.body.hidden = true), () => (document.body.style.color = "white"), () => (document.body.hidden = false)];
    for (const step of steps) {
      step();
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }
  });
  await expect(page.locator(".app")).toHaveCSS("color-scheme", "dark");
});

test("an element with an empty key leaves the host's focus and scroll position alone", async ({ page, otherSite }) => {
  await page.goto(otherSite.publish(`${otherSite.embedScript}<input autofocus><div style="height:95vh"></div>${avroElement('key=""')}`));
  await expect(field(page, "city")).toBeAttached();
  expect(await page.evaluate(() => [scrollY, document.activeElement.tagName])).toEqual([0, "INPUT"]);
});

test("an embed's options hold for each input that its reader gives", async ({ page, otherSite }) => {
  await page.goto(otherSite.publish(`${otherSite.embedScript}<magic-byte value-format="base64" input="00 00 01 00"></magic-byte>`));
  await expect(field(page, "value")).toContainText("AAABAA==");
  await expect(page.getByRole("button", { name: "Undo" })).toHaveCount(0);
  await enter(page, "68 65 6c 6c 6f");
  await expect(field(page, "value")).toContainText("aGVsbG8=");
});

test("closing a dialog gives back the focus, and leaves the open tab as it was", async ({ page }) => {
  await open(page);
  await addSchema(page, AVRO.schema, AVRO.id);
  await enter(page, AVRO.hex);
  await page.getByRole("tab", { name: "JSON" }).click();
  const record = page.getByRole("tabpanel").getByRole("button", { name: "Record" });
  await record.click();
  for (const name of ["Options", "Schemas", "Share", "Edit"]) {
    const opener = page.getByTitle(name, { exact: true });
    await opener.click();
    await page.getByRole("dialog").waitFor();
    await (name === "Share" ? closeDialog(page) : page.keyboard.press("Escape"));
    await expect(opener).toBeFocused();
    await expect(record).toHaveAttribute("aria-pressed", "true");
  }
});

test("on a phone, Show the bytes brings them into view", async ({ page }) => {
  await page.setViewportSize({ width: 380, height: 640 });
  await open(page);
  await example(page, "One byte too many");
  await expect(page.locator(".pane .hex")).not.toBeInViewport();
  await page.getByRole("button", { name: "Show the bytes" }).first().click();
  await expect(page.locator(".pane .hex")).toBeInViewport({ ratio: 0.9 });
});
