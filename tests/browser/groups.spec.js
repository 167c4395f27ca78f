import { readFile } from "node:fs/promises";
import { enter, example, expect, expectAccessible, field, open, pickFolder, settled, test } from "./support/helpers.js";

const FIXTURES = "tests/fixtures/kafka";

async function openTab(page, name) {
  await page.getByRole("tab", { name }).click();
  await settled(page);
}

const row = (page, text) => page.locator(".group-table tbody tr").filter({ hasText: text });

test("the example plots a rewind, which leads to its record", async ({ page }) => {
  await open(page);
  await example(page, "A group's rewind");
  await expect(page.getByRole("img", { name: /Committed offsets .* with 1 rewind/ })).toBeVisible();
  await expect(page.locator(".plot .rewind")).toHaveCount(1);
  await expect(page.locator(".rewinds")).toContainText("to 49000");
  await expectAccessible(page);

  await page.getByRole("button", { name: "orders-1" }).click();
  await expect(page.locator(".plot .rewind")).toHaveCount(0);
  await page.getByRole("button", { name: "orders-0" }).click();
  await page.locator(".rewinds").getByRole("button").click();
  await expect(field(page, "offset")).toContainText("49000");
});

test("a broker's segments give each group's offsets, members and rebalances", async ({ page }) => {
  const reported = JSON.parse(await readFile(`${FIXTURES}/internal/groups.json`, "utf8"));
  await open(page);
  await pickFolder(page, `${FIXTURES}/internal/logs`);
  await openTab(page, "Groups");
  await expect(page.getByText("Ignored: 1 record from aborted transactions.")).toBeVisible();
  for (const { group, offsets } of reported) {
    await page.getByRole("option", { name: group }).click();
    await expect(page.getByRole("heading", { name: group })).toBeVisible();
    for (const [partition, offset] of Object.entries(offsets)) {
      await expect(row(page, partition).locator(".number")).toHaveText(String(offset));
    }
  }

  await page.getByLabel("Find a group or topic").fill("ship");
  await expect(page.getByRole("heading", { name: "shipping" })).toBeVisible();
  await openTab(page, "Members");
  await expect(row(page, "shipping-1")).toContainText("orders: 0–2");
  await expectAccessible(page);
  await openTab(page, "Rebalances");
  await expect(row(page, "shipping-2")).toHaveCount(2);
});

test("the console consumer's printout is enough for offsets and rewinds", async ({ page }) => {
  await open(page);
  await enter(page, await readFile(`${FIXTURES}/tools/offsets-formatter.txt`, "utf8"));
  await openTab(page, "Groups");
  await expect(page.locator(".rewinds")).toContainText("from 240 to 40");
  await enter(page, "plain text");
  await expect(page.getByRole("tab", { name: "Groups" })).toHaveCount(0);
  await expect(page.getByRole("tree")).toBeVisible();
});
