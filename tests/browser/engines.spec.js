// The site starts with the small engine, and swaps in the full one without losing anything.

import { enter, expect, field, open, pasteBox, settled, test } from "./support/helpers.js";

const fullEngineRequests = (page) => {
  const requests = [];
  page.on("request", (request) => request.url().includes("full-engine") && requests.push(request.url()));
  return requests;
};

test("a paste is decoded without the full engine", async ({ page }) => {
  const requests = fullEngineRequests(page);
  await open(page);
  await enter(page, '{"city":"Oslo"}');
  await expect(field(page, "city")).toContainText("Oslo");
  expect(requests).toEqual([]);
});

test("a large file brings the full engine once, and the earlier input can be undone", async ({ page }) => {
  const requests = fullEngineRequests(page);
  await open(page);
  await enter(page, '{"city":"Oslo"}');
  await page.getByLabel("Open files").setInputFiles({ name: "large.json", mimeType: "text/plain", buffer: Buffer.from(`{"pad":"${"x ".repeat(3 << 20)}","last":7}`) });
  await settled(page);
  await expect(field(page, "last")).toContainText("7");
  await page.getByRole("button", { name: /^Undo/ }).first().click();
  await expect(pasteBox(page)).toHaveValue('{"city":"Oslo"}');
  await expect(field(page, "city")).toContainText("Oslo");
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(requests).toHaveLength(1);
  expect(page.workers()).toHaveLength(1);
});
