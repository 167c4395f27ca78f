// Text that reads in more than one way, and what an input leaves unknown.

import { drop, enter, expect, expectAccessible, field, finding, open, pickFiles, settled, test } from "./support/helpers.js";

const headerKeys = (page) => page.getByRole("grid", { name: "Headers" }).locator(".list-rows [role=row] [role=gridcell]:nth-child(2)");

async function fill(page, name, text) {
  await page.getByRole("button", { name: `Add ${name}` }).click();
  await page.getByRole("textbox", { name, exact: true }).fill(text);
  await settled(page);
}

test.beforeEach(({ page }) => open(page));

test("a typed number is hashed as text, and as hex on request", async ({ page }) => {
  await enter(page, '{"a":1}');
  await fill(page, "Key", "100042");
  await page.getByRole("tab", { name: "Size" }).click();
  const partition = page.getByRole("group", { name: "The key's partition" });
  await expect(partition).toContainText("Hashing 6 bytes, the text 100042: 31 30 30 30 34 32");
  await expectAccessible(page);

  await page.getByRole("button", { name: "or Hex" }).click();
  await page.getByRole("tab", { name: "Size" }).click();
  await expect(partition).toContainText("Hashing 3 bytes: 10 00 42");
});

test("a dropped file is measured by its bytes", async ({ page }) => {
  await pickFiles(page, { name: "letters.txt", mimeType: "text/plain", buffer: Buffer.alloc(1_048_600, "a") });
  await expect(page.locator(".reading")).toContainText("1,048,600 bytes");
  await expect(finding(page, "over-size-limit")).toBeVisible();
  await expect(finding(page, "input-guessed")).toBeVisible();

  await drop(page, { "order.json": '{"a":1}\n' });
  await expect(page.locator(".reading")).toContainText("8 bytes");
});

test("a value that may be null is not called a tombstone", async ({ page }) => {
  await enter(page, "Partition:0\tOffset:1\tk\tnull");
  await expect(page.locator(".inspector")).toContainText("Tombstone, or the text null");
  await expect(finding(page, "reading-guessed")).toContainText("prints both alike");
  await expect(field(page, "value")).toContainText('null or "null"');
});

test("a record whose value was dropped passes no size limit", async ({ page }) => {
  await enter(page, JSON.stringify([{ partitionID: 0, offset: 5, key: { payload: "k", size: 1 }, value: { payload: "", size: 2_000_000 } }]));
  await page.getByRole("tab", { name: "Size" }).click();
  await expect(page.locator(".verdicts .badge")).toHaveText(["Unknown", "Unknown", "Unknown"]);
});

test("pairs between commas offer both readings, pasted or typed as headers", async ({ page }) => {
  await enter(page, "a=1,b=2");
  await expect(headerKeys(page)).toHaveText(["a"]);
  await page.getByRole("button", { name: "or Headers from kcat" }).click();
  await expect(headerKeys(page)).toHaveText(["a", "b"]);

  await open(page);
  await fill(page, "Headers", "a=1,b=2");
  await expect(headerKeys(page)).toHaveText(["a"]);
  await finding(page, "input-guessed").getByRole("button", { name: "Split at the commas" }).click();
  await expect(headerKeys(page)).toHaveText(["a", "b"]);
});

test("a line with dots in its key is its own header", async ({ page }) => {
  await enter(page, "tenant=north\ncom.acme.LastError=timeout");
  await expect(headerKeys(page)).toHaveText(["tenant", "com.acme.LastError"]);
});

test("a commit's key and value on one line decode", async ({ page }) => {
  await enter(page, "0001000762696c6c696e6700066f726465727300000002 0003000000000000106f000000000000000001a0c4506c00");
  await expect(field(page, "group")).toContainText("billing");
  await expect(field(page, "offset")).toContainText("4207");
});

test("Spring Cloud Stream's dead letter shows every line of its root cause", async ({ page }) => {
  await pickFiles(page, "tests/fixtures/clients/spring-cloud-stream/dead-letters.jsonl");
  const summary = page.getByRole("group", { name: "Dead letter" });
  await expect(summary).toContainText("A Spring Cloud Stream dead letter");
  await expect(summary.locator(".root-cause")).toContainText(/The bank said:\s+card expired/);
});
