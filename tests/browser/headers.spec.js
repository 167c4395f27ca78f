import { readFile } from "node:fs/promises";
import { choose, enter, example, expect, expectAccessible, finding, open, pickFiles, settled, test } from "./support/helpers.js";

const FIXTURES = "tests/fixtures/kafka";
const rows = (page) => page.getByRole("grid", { name: "Headers" }).locator(".list-rows [role=row]");
const detail = (page) => page.getByRole("group", { name: "The selected header" });
const litBytes = (page) => page.locator(".hex-bytes .selected");
const cells = (row) => row.getByRole("gridcell");
const fact = (scope, name) => scope.locator("dt").filter({ hasText: name }).locator("+ dd");
const openTab = (page, name) => page.getByRole("tab", { name }).click();

test.beforeEach(({ page }) => open(page));

test("a header's cost is split, and its row and its bytes select each other", async ({ page }) => {
  await enter(page, "app: billing\ncity: Köln");
  await expect(cells(rows(page).nth(1))).toHaveText(["2", "city", "Köln", "1", "4", "1", "5", "11"]);
  await expect(page.locator(".headers-total")).toContainText("24 bytes in all, <0.1% of a limit of");

  await rows(page).nth(1).click();
  await expect(litBytes(page)).toHaveText("08 63 69 74 79 0a 4b c3 b6 6c 6e".split(" "));
  await page.locator(".hex-bytes [data-at='3']").click();
  await expect(rows(page).first()).toHaveAttribute("aria-selected", "true");

  await page.getByLabel("Size limit in bytes").fill("48");
  await expect(page.locator(".headers-total")).toContainText("50.0% of");
  await expect(finding(page, "over-size-limit")).toBeVisible();
  await page.getByRole("button", { name: "Use Kafka's default" }).click();
  await expect(page.getByLabel("Size limit in bytes")).toHaveValue("1,048,588");
});

test("headers sort by cost, and add up for each key", async ({ page }) => {
  await enter(page, "a=1\nlong=1234\na=2\na=3");
  await page.getByRole("button", { name: "Bytes", exact: true }).click();
  await expect(rows(page).first()).toContainText("long");
  await page.getByRole("button", { name: "2 keys" }).click();
  await expect(cells(rows(page).first())).toHaveText(["1", "a×3", "3", "3", "3", "3", "3", "12"]);
});

test("a duplicate key says what each client sees", async ({ page }) => {
  await example(page, "A duplicate header key");
  await expect(detail(page)).toContainText("twice, with different values");
  await expect(fact(detail(page), "Java")).toContainText('"south"');
  await expect(fact(detail(page), "First match")).toContainText('"north"');
  await expect(fact(detail(page), "KafkaJS")).toContainText('["north", "south"]');
  await expectAccessible(page);
});

test("tracing headers are split and checked", async ({ page }) => {
  await example(page, "Tracing headers");
  await expect(detail(page)).toContainText("its trace id has upper-case digits");
  await rows(page).filter({ hasText: "traceparent" }).click();
  await expect(fact(detail(page), "flags")).toHaveText("01 sampled");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(fact(detail(page), "city")).toContainText("Köln");
});

test("any header reads in any format, and an AMQP value is recognised", async ({ page }) => {
  await enter(page, "n=0x3fc00000\nsource=0xa1026869");
  await detail(page).getByLabel("Read the value as").selectOption({ label: "Bytes as base64" });
  await expect(detail(page).locator("pre")).toHaveText("P8AAAA==");
  await detail(page).getByLabel("Read the value as").selectOption({ label: "Float" });
  await expect(detail(page).locator("pre")).toHaveText("1.5");
  await rows(page).nth(1).click();
  await expect(fact(detail(page), "AMQP string")).toContainText("hi");
});

test("null, empty and binary values are copied so that they paste back", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await example(page, "Null against empty");
  await expect(rows(page).locator(".header-value")).toHaveText(["null", "empty", "null", "0xff00fe"]);
  await choose(page, "Copy headers", "As lines");
  await expect(page.getByText("Copy them as JSON.")).toBeVisible();
  for (const [title, notation] of [["Null against empty", "As JSON"], ["Tracing headers", "As lines"]]) {
    await example(page, title);
    const before = await page.locator(".hex-bytes").allTextContents();
    await choose(page, /Copy headers|Copied/, notation);
    await enter(page, "");
    await enter(page, await page.evaluate(() => navigator.clipboard.readText()));
    await expect(page.locator(".hex-bytes")).toHaveText(before);
  }
});

test("50,000 headers draw only the rows in view", async ({ page }) => {
  const lines = Array.from({ length: 50_000 }, (_, index) => `key-${index}=${index}`).join("\n");
  await pickFiles(page, { name: "headers.txt", mimeType: "text/plain", buffer: Buffer.from(lines) });
  await rows(page).first().click();
  await page.keyboard.press("End");
  await expect(rows(page).last()).toContainText("key-49999");
  await expect(detail(page)).toContainText("key-49999");
  expect(await rows(page).count()).toBeLessThan(80);
});

test("a real Connect dead letter is summed up", async ({ page }) => {
  await example(page, "A Connect dead letter");
  const summary = page.getByRole("group", { name: "Dead letter" });
  await expect(fact(summary, "Root cause")).toContainText("JsonParseException: Unrecognized token 'Berlin'");
  await expect(fact(summary, "Stage")).toContainText("VALUE_CONVERTER");
  await expect(summary.locator(".command")).toContainText("-t parcels -p 1 -o 0");
  const frame = summary.getByText("at com.fasterxml.jackson.core").first();
  await expect(frame).toBeHidden();
  await summary.getByText(/^Stack trace \d/).click();
  await expect(frame).toBeVisible();
  await expectAccessible(page);
});

test("a real Spring dead letter shows its numbers and its serialized exception", async ({ page }) => {
  await pickFiles(page, `${FIXTURES}/dead-letters/payments-dlt-0/00000000000000000000.log`);
  await expect(fact(page.getByRole("group", { name: "Dead letter" }), "Partition")).toHaveText("3");
  await openTab(page, "Headers");
  await rows(page).filter({ hasText: "springDeserializerExceptionValue" }).click();
  await expect(detail(page).locator("pre")).toContainText("failed to deserialize");
});

test("each size verdict flips at its own byte", async ({ page }) => {
  await example(page, "Many small headers");
  for (const who of ["Broker", "Java producer", "librdkafka"]) {
    const verdict = page.getByRole("listitem", { name: who });
    const measured = Number((await verdict.textContent()).match(/Passes([\d,]+) bytes/)[1].replaceAll(",", ""));
    await verdict.getByRole("textbox").fill(String(measured));
    await expect(verdict).toContainText("0 to spare");
    await verdict.getByRole("textbox").fill(String(measured - 1));
    await expect(verdict).toContainText(/Refused.*1 too many/);
  }
  await expect(page.getByRole("listitem", { name: "Broker" })).toContainText("unknown here");
  await page.getByLabel("Number of records").fill("1,048,576");
  await page.getByLabel("Replication factor").fill("2");
  const [, bytes, disk] = (await page.getByText("a record, headers take").textContent()).match(/At (\d+) bytes.*take ([\d.]+ \w+)/);
  expect(disk).toBe(`${bytes * 2}.0 MiB`);
  await expectAccessible(page);
});

test("a key goes to the partitions that the real clients chose", async ({ page }) => {
  const { key, partitions, java, librdkafka } = JSON.parse(await readFile(`${FIXTURES}/partitions/keys.json`, "utf8"))[0];
  await enter(page, JSON.stringify([{ topic: "t", key, value: "dg==", partition: java, offset: 0 }]));
  await openTab(page, "Size");
  await page.getByLabel("Number of partitions").fill(String(partitions));
  await settled(page);
  await expect(page.getByRole("row", { name: "Java" })).toContainText(`this record's ${java}`);
  await expect(page.getByRole("row", { name: "librdkafka" }).locator("strong")).toHaveText(String(librdkafka));
});
