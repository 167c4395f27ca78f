import {
  addSchema, choose, closeDialog, downloaded, enter, example, expect, expectAccessible, field, finding, open, openDialog, settled, shareLink, test, visit,
} from "./support/helpers.js";
import { AVRO } from "./support/homes.js";
import { unpacked } from "./support/links.js";

const SECRET = "c0rrect-h0rse";
const STARS = "*".repeat(SECRET.length);
const task = (name) => JSON.stringify({ name, owner: "Ann Quill", "connection.password": SECRET });

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const currentLink = (page) => settled(page).then(() => page.getByRole("textbox", { name: "Link" }).inputValue());

test.beforeEach(async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page);
});

test("a secret is pointed out, and masked in a link and a file unless it is unticked", async ({ page }) => {
  await enter(page, task("sink"));
  const link = await shareLink(page);
  const secret = page.getByRole("checkbox", { name: "value.connection.password" });
  await expect(secret).toBeChecked();
  await expectAccessible(page);
  const file = await downloaded(page, () => page.getByRole("button", { name: "Save as a file" }).click());
  for (const shared of [link, file]) expect(unpacked(shared)).not.toContain(SECRET);

  await secret.uncheck();
  expect(unpacked(await currentLink(page))).toContain(SECRET);
  await visit(page, link);
  await expect(field(page, "connection.password")).toContainText(STARS);
  await expect(field(page, "owner")).toContainText("Ann Quill");
  await expect(finding(page, "masked")).toContainText("value.connection.password");
});

test("a chosen field is masked alone, and the choice ends with its input", async ({ page }) => {
  await enter(page, task("sink"));
  const dialog = await openDialog(page, "Share");
  await dialog.getByRole("button", { name: "Choose fields to mask" }).click();
  await dialog.getByRole("checkbox", { name: "value.owner" }).check();
  const text = unpacked(await currentLink(page));
  expect([text.includes("Quill"), text.includes("sink")]).toEqual([false, true]);

  await closeDialog(page);
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await enter(page, task("source"));
  expect(unpacked(await shareLink(page))).toContain("Quill");
});

test("with all text masked, a cut message fails as it did", async ({ page }) => {
  await addSchema(page, AVRO.schema, AVRO.id);
  const bytes = Buffer.from(AVRO.hex.replace(/\s/g, ""), "hex");
  await enter(page, bytes.subarray(0, bytes.indexOf("Berlin") + 5).toString("hex"));
  const failure = await finding(page, "decode-failed").textContent();
  await (await openDialog(page, "Share")).getByRole("checkbox", { name: "Mask all text" }).check();
  const link = await currentLink(page);
  expect(unpacked(link)).not.toMatch(/Berli|DHL|4265726c69/);
  await visit(page, link);
  await expect(finding(page, "decode-failed")).toHaveText(failure);
  await expect(field(page, "carrier")).toContainText("***");
});

test("copies and downloads are masked from when the user asks until they stop it", async ({ page }) => {
  await enter(page, task("sink"));
  await choose(page, "Copy", "Value as JSON");
  expect(await clipboard(page)).toContain(SECRET);

  await page.getByRole("button", { name: "Download" }).click();
  await page.getByRole("menuitem", { name: "Mask values… 1 field looks like a secret" }).click();
  await expect(page.getByRole("region", { name: "This record, masked" })).toContainText(STARS);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Done" }).click();
  await choose(page, /Cop(y|ied)$/, "Value as hex");
  const masked = task("sink").replace(SECRET, STARS);
  expect(Buffer.from(await clipboard(page), "hex").toString()).toBe(masked);
  expect(String(await downloaded(page, () => choose(page, "Download", "Value as masked bytes")))).toBe(masked);

  await page.getByRole("button", { name: "Copies masked" }).click();
  await page.getByRole("button", { name: "Stop masking" }).click();
  await choose(page, /Cop(y|ied)$/, "Value as JSON");
  expect(await clipboard(page)).toContain(SECRET);
});

test("a masked export holds none of the masked text, and says so in its name", async ({ page }) => {
  await enter(page, [task("sink"), task("source"), '{"seats":{"ann@example.com":1}}'].join("\n"));
  await choose(page, "Export", "Mask values…");
  await page.getByRole("checkbox", { name: "Mask all text" }).check();
  await page.getByRole("button", { name: "Done" }).click();
  const names = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  for (const kind of ["JSON Lines", "CSV"]) {
    const text = String(await downloaded(page, () => choose(page, "Export", `All as ${kind}`)));
    expect(text).toContain(STARS);
    expect(text).not.toMatch(/h0rse|Quill|sink|example/);
  }
  expect(names).toEqual(["records-masked.jsonl", "records-masked.csv"]);
});

test("a finding is copied as Markdown, without the secret that it quotes", async ({ page }) => {
  const headers = [SECRET, "0ther-0ne"].map((value) => ({ key: "token", value }));
  await enter(page, JSON.stringify({ topic: "orders", partition: 2, offset: 17, key: "k", value: "v", headers }));
  const duplicate = finding(page, "duplicate-header-key");
  await expect(duplicate).toContainText(SECRET);
  await duplicate.getByRole("button", { name: "Copy as Markdown" }).click();
  await expect(duplicate.getByRole("button", { name: "Copied" })).toBeVisible();
  const markdown = await clipboard(page);
  expect(markdown).toMatch(/^\*\*magicbyte warning\*\* `duplicate-header-key`\n\nHeader `token` /);
  expect(markdown).toContain("- Record: topic `orders`, partition 2, offset 17");
  expect(markdown).not.toContain(SECRET);
});

test("the Groups view of a masked link says that names may be merged", async ({ page }) => {
  await example(page, "A group's rewind");
  await (await openDialog(page, "Share")).getByRole("button", { name: "The whole input" }).click();
  await page.getByRole("checkbox", { name: "Mask all text" }).check();
  await visit(page, await currentLink(page));
  await page.getByRole("tab", { name: "Groups" }).click();
  await expect(page.getByText("These records are masked.")).toBeVisible();
});

test("the log line around a record stays behind unless the whole input is chosen", async ({ page }) => {
  await enter(page, "ERROR user ann@example.com failed ConsumerRecord(topic = orders, partition = 0, offset = 5, key = k, value = v)");
  expect(unpacked(await shareLink(page))).not.toContain("ann@example.com");
  await page.getByRole("button", { name: "The whole input" }).click();
  expect(unpacked(await currentLink(page))).toContain("ann@example.com");
});
