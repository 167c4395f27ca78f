import { appendFileSync, copyFileSync } from "node:fs";
import { test as lenientTest } from "@playwright/test";
import { enter, expect, field, open, pasteBox, pickFiles } from "./support/helpers.js";
import { ZSTD_SEGMENT, test } from "./support/homes.js";

/** Makes the worker fail on any query that holds the word "fatal". */
function failOnFatal() {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (request, transfer) {
    const isFatal = request.body && new TextDecoder().decode(request.body).includes("fatal");
    post.call(this, isFatal ? { ...request, body: null } : request, transfer);
  };
}

lenientTest("when the worker dies, the page says so, keeps the input and carries on", async ({ page }) => {
  await open(page);
  await pickFiles(page, ZSTD_SEGMENT.path);
  const [worker] = page.workers();
  const replaced = page.waitForEvent("worker");
  await worker.evaluate(() => void setTimeout(() => new WebAssembly.Memory({ initial: 1, maximum: 1 }).grow(1)));
  await replaced;
  await expect(page.getByText("ran out of memory or failed")).toContainText("Your input is kept");
  await expect(field(page, "schema id")).toContainText("7");
});

lenientTest("an input that kills the worker twice is not sent a third time", async ({ page }) => {
  await page.addInitScript(failOnFatal);
  await open(page);
  let started = 0;
  page.on("worker", () => started++);
  await enter(page, '{"fatal":true}');
  await expect(page.getByRole("alert")).toContainText("It happened again with this input");
  await expect(pasteBox(page)).toHaveValue('{"fatal":true}');
  await enter(page, '{"harmless":true}');
  await expect(field(page, "harmless")).toContainText("true");
  expect(started).toBe(2);
});

lenientTest("an engine that does not download is named", async ({ page }) => {
  await page.route("**/engine-*", (route) => route.fulfill({ status: 404 }));
  await page.goto("./");
  await pasteBox(page).fill("hello");
  await expect(page.getByRole("alert")).toContainText("The decoder did not load");
  await expect(pasteBox(page)).toHaveValue("hello");
});

test("a file that changed after it was opened is named", async ({ page }, testInfo) => {
  const path = testInfo.outputPath("00000000000000000000.log");
  copyFileSync(ZSTD_SEGMENT.path, path);
  await open(page);
  await pickFiles(page, path);
  appendFileSync(path, "more");
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).toContainText("00000000000000000000.log has changed");
});
