import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import {
  addSchema, closeDialog, downloaded, drop, enter, expect, expectAccessible, field, finding, open, openDialog, pasteBox, pickFiles, settled,
  shareLink, visit,
} from "./support/helpers.js";
import { AVRO, PROTOBUF, ZSTD_SEGMENT, test } from "./support/homes.js";
import { unpacked } from "./support/links.js";

async function showParcel(page) {
  await open(page);
  await addSchema(page, AVRO.schema, AVRO.id);
  await addSchema(page, PROTOBUF.schema, PROTOBUF.id);
  await enter(page, AVRO.hex);
  await field(page, "city").click();
}

test("a link restores the view, and its data appears in no request", async ({ page, otherSite }) => {
  otherSite.copy("dist");
  await showParcel(page);
  expect(page.url()).not.toContain("#");
  const { hash } = new URL(await shareLink(page));
  await expect(page.getByRole("dialog")).toContainText("contains the data");
  await expect(page.getByRole("dialog")).toContainText("1 schema (schema 9002)");
  await expectAccessible(page);

  const sent = [];
  page.on("request", (request) => sent.push(JSON.stringify([request.headers(), request.postData()])));
  await visit(page, otherSite.url + hash);
  await expect(pasteBox(page)).toHaveValue(AVRO.hex);
  await expect(field(page, "city")).toHaveAttribute("aria-selected", "true");
  expect(otherSite.requests.filter((path) => !/^\/((site|page|engine)-\w{12}\.[\w.]+)?$/.test(path))).toEqual([]);
  expect(sent.join()).not.toContain(hash.slice(10, 40));
});

test("a link followed in an open tab opens too, and leaves what the browser remembers alone", async ({ page }) => {
  await showParcel(page);
  await (await openDialog(page, "Options")).getByRole("checkbox").first().click();
  await closeDialog(page);
  const link = await shareLink(page);
  await page.evaluate(() => localStorage.clear());
  await open(page);
  await page.evaluate((link) => (location.href = link), link);
  await expect(field(page, "city")).toContainText("Berlin");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

// Made with Python's json, zlib and base64. It must open for good.
const FORMAT_1 =
  "1.eNqdkdFqQyEMhl9l5PpQ1u7OZxj0AeZ2cDa2AY8eNHbtDr57k7LC7koLYhKN3_9jFjgS_oBZgNLcWBPGk0RYLHCeyVswklkYLMyuMDHlJGevUucQKvJfcX" +
  "Sx4bV5sdaCJz5rNC-6b2vMGruu9Ah6fQ_9fpZHT6E3d11HxifZb4_8CPQBCvpcdkoRaEIZABdEGCBQ2ulYAombollFV_zh36i-ttJHdSy4xxMYLg0HqD7PqE" +
  "0-xzYlabv6WakN6KLYElOU443Ki7bCodIvau3qyO474o0WSp5GN0YnHkQnoqtyt-6qc8DJVTAfn_0C7yjD5Q";

test("a link of format 1 opens with its filter, order and table, and so does a link made of that", async ({ page }) => {
  let link = `./#share=${FORMAT_1}`;
  for (let round = 0; round < 2; round++) {
    await visit(page, link);
    await expect(page.getByRole("grid", { name: "Records" }).getByRole("row")).toHaveText([/city$/, /Olten/, /Oslo/]);
    await expect(page.getByRole("row", { selected: true })).toContainText("Oslo");
    await expect(page.getByLabel("In", { exact: true }).locator(":checked")).toHaveText("value.city");
    link = await shareLink(page, "The whole input");
  }
});

test("a dropped segment travels in a link", async ({ page }) => {
  await open(page);
  await addSchema(page, ZSTD_SEGMENT.schema, 7);
  await pickFiles(page, ZSTD_SEGMENT.path);
  await visit(page, await shareLink(page));
  await expect(field(page, "carrier")).toContainText("search-999");
});

test("what is too large for a link is offered as a file that opens in the same way", async ({ page }) => {
  const text = JSON.stringify({ name: "large", noise: randomBytes(40_000).toString("hex") });
  await open(page);
  await enter(page, text);
  const dialog = await openDialog(page, "Share");
  await expect(dialog).toContainText("too large for a link");
  const file = await downloaded(page, () => dialog.getByRole("button", { name: "Save as a file" }).click());
  await open(page);
  await drop(page, { "shared.magicbyte": file });
  await expect(pasteBox(page)).toHaveValue(text);
  await expect(field(page, "name")).toContainText("large");
});

test("a link that is cut short, too new or too large says so, and the page still works", async ({ page }) => {
  const code = (content) => deflateSync(content).toString("base64url");
  const links = {
    "cut short or damaged": `1.${code('{"view":{},"schemas":[]}').slice(0, -8)}`,
    "has format 3": `3.${code("{}")}`,
    "more than the 64 MiB": `1.${code(Buffer.alloc(70 << 20, " "))}`,
  };
  for (const [message, link] of Object.entries(links)) {
    await visit(page, `./#share=${link}`);
    await expect(page.getByText(message)).toBeVisible();
  }
  await enter(page, '{"works":true}');
  await expect(field(page, "works")).toContainText("true");
});

for (const form of ["Embed", "Iframe"]) {
  test(`the ${form} snippet shows what was on screen, on another origin`, async ({ page, otherSite }) => {
    await showParcel(page);
    const dialog = await openDialog(page, "Share");
    await dialog.getByRole("tab", { name: form }).click();
    await page.goto(otherSite.publish(await dialog.getByRole("textbox", { name: "HTML" }).inputValue()));
    const shown = form === "Iframe" ? page.frames()[1] : page;
    await expect(field(shown, "city")).toHaveAttribute("aria-selected", "true");
    await expect(pasteBox(shown)).not.toBeEditable();
  });
}

test("Clear also clears the address bar, and a reload then shows nothing", async ({ page }) => {
  await showParcel(page);
  await visit(page, await shareLink(page));
  expect(page.url()).toContain("#share=");
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await expect(page).not.toHaveURL(/#/);
  await page.reload();
  await expect(pasteBox(page)).toHaveValue("");
});

test("a record shared alone keeps the reading that its topic gave it", async ({ page }) => {
  const hex = (number) => Buffer.from(new Float64Array([number]).buffer).reverse().toString("hex");
  await open(page);
  await enter(page, [21.2, 20.5, 19.75, 22.1, 18.4].map(hex).join("\n"));
  await visit(page, await shareLink(page));
  await expect(page.getByRole("heading", { level: 2 })).toContainText("Double");
  await expect(page.getByRole("treeitem")).toContainText("21.2");
});

test("a record shared alone keeps the findings of its batch", async ({ page }) => {
  const folder = "tests/cases/logs/bad-crc";
  await open(page);
  await pickFiles(page, join(folder, readdirSync(folder, { recursive: true }).find((name) => name.endsWith(".log"))));
  await page.getByRole("row").filter({ has: page.locator(".tone-error") }).first().click();
  await visit(page, await shareLink(page));
  await expect(page.getByRole("grid", { name: "Records" })).toBeHidden();
  await expect(finding(page, "crc-mismatch")).toContainText("fails its checksum");
});

test("of many records the selected one is shared first, then the matches, and all only when chosen", async ({ page }) => {
  await open(page);
  await enter(page, ["task-pink", "task-blue", "connector-green"].map((name) => JSON.stringify({ name })).join("\n"));
  await page.getByLabel("Find", { exact: true }).fill("task-");
  await settled(page);
  const dialog = await openDialog(page, "Share");
  const choices = dialog.getByRole("group", { name: "What to share" }).getByRole("button");
  await expect(choices).toHaveText(["This record", "2 matching", "The whole input"]);
  for (const [index, names] of [["pink"], ["pink", "blue"], ["pink", "blue", "green"]].entries()) {
    if (index > 0) await choices.nth(index).click();
    await settled(page);
    const link = await dialog.getByRole("textbox", { name: "Link" }).inputValue();
    expect(unpacked(link).match(/pink|blue|green/g)).toEqual(names);
  }
});
