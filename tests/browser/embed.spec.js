import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, expectAccessible, field, pasteBox } from "./support/helpers.js";
import { AVRO, PROTOBUF, avroElement, test } from "./support/homes.js";

const style = (locator, property) =>
  locator.evaluate((element, property) => getComputedStyle(element)[property], property);

test("ten embeds from another origin share one engine, which loads when the first is in view", async ({ page, otherSite }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const embeds = Array.from({ length: 10 }, (_, index) => `<magic-byte input='{"number":${index}}'></magic-byte>`);
  await page.goto(otherSite.publish(`${otherSite.embedScript}<div style="height:300vh"></div>${embeds.join("")}`));
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 200)));
  const fetched = () => requests.filter((url) => url.startsWith("http")).map((url) => url.split("/").pop());
  expect(fetched()).toEqual(["", "embed.js"]);

  for (const [index, embed] of (await page.locator("magic-byte").all()).entries()) {
    await embed.scrollIntoViewIfNeeded();
    await expect(embed.getByRole("treeitem", { name: "number" })).toContainText(String(index));
  }
  expect(fetched()).toEqual(["", "embed.js", "embed-runtime.js"]);
  expect(page.workers()).toHaveLength(1);
});

test("input, schemas and options come from attributes or children", async ({ page, otherSite }) => {
  const attributes = `input="${PROTOBUF.hex}" schema='${PROTOBUF.schema}' schema-id="${PROTOBUF.id}"`;
  await page.goto(otherSite.publish(`${otherSite.embedScript}<magic-byte ${attributes}></magic-byte>`));
  await expect(field(page, "sku").first()).toContainText("TEA-250");

  await page.goto(otherSite.publish(otherSite.embedScript + avroElement('key="order-104" avro-omit-nulls')));
  await expect(field(page, "city")).toContainText("Berlin");
  await expect(field(page, "key")).toContainText("order-104");
  await expect(field(page, "tracking")).toHaveCount(0);
  await expectAccessible(page);

  await page.goto(otherSite.publish(`${otherSite.embedScript}<magic-byte value-format="int32">\n  00 00 01 00\n</magic-byte>`));
  await expect(field(page, "value")).toContainText("256");
  await page.locator("magic-byte").evaluate((element) => element.setAttribute("input", "00 00 02 00"));
  await expect(field(page, "value")).toContainText("512");
  await page.locator("magic-byte").evaluate((element) => element.setAttribute("isolation", "dirty"));
  await expect(page.getByText("An attribute is wrong")).toContainText("dirty");
});

test("an embed can be edited or not, is as tall as its content, and stores nothing", async ({ page, otherSite }) => {
  const short = `<magic-byte readonly compact input="hello"></magic-byte>`;
  await page.goto(otherSite.publish(`${otherSite.embedScript}${short}${avroElement()}`));
  const [small, large] = await page.locator("magic-byte").all();
  await expect(field(page, "city")).toBeVisible();
  await expect(pasteBox(small)).not.toBeEditable();
  expect((await small.boundingBox()).height).toBeLessThan((await large.boundingBox()).height - 200);

  await pasteBox(large).fill('{"edited":1}');
  await expect(field(page, "edited")).toBeVisible();
  await large.getByRole("button", { name: "Options" }).click();
  await large.getByRole("dialog").getByRole("checkbox").first().click();
  const stored = async () => [localStorage.length, sessionStorage.length, document.cookie, await caches.keys()];
  expect(await page.evaluate(stored)).toEqual([0, 0, "", []]);
});

test("its styles and keys and the host's do not touch", async ({ page, otherSite }) => {
  const head = `<style>body { letter-spacing: 9px; text-transform: uppercase } button, textarea { display: none }
    magic-byte { --mb-background: rgb(255, 250, 240) }</style>
    <script>addEventListener("keydown", () => (document.title = "heard"))</script>`;
  await page.goto(otherSite.publish(otherSite.embedScript + avroElement(), head));
  await expect(field(page, "city")).toBeVisible();
  expect(await style(field(page, "city"), "letterSpacing")).toBe("normal");
  expect(await style(field(page, "city"), "textTransform")).toBe("none");
  expect(await style(page.locator(".app"), "backgroundColor")).toBe("rgb(255, 250, 240)");
  expect(await style(page.locator("h1"), "fontSize")).toBe("32px");
  await pasteBox(page).press("n");
  await expect(page).toHaveTitle("Docs");
});

test("it turns dark with the host's text, unless its theme is set", async ({ page, otherSite }) => {
  await page.goto(otherSite.publish(otherSite.embedScript + avroElement()));
  const app = page.locator(".app");
  await expect(app).toHaveCSS("color-scheme", "light");
  await page.addStyleTag({ content: "body { background: #111; color: oklch(0.9 0.01 250) }" });
  await expect(app).toHaveCSS("color-scheme", "dark");
  await page.locator("magic-byte").evaluate((element) => element.setAttribute("theme", "light"));
  await expect(app).toHaveCSS("color-scheme", "light");
});

test("an element that is taken out and put back works again", async ({ page, otherSite }) => {
  await page.goto(otherSite.publish(otherSite.embedScript + avroElement()));
  await expect(field(page, "city")).toBeVisible();
  await page.locator("magic-byte").evaluate((element) => document.body.prepend(element));
  await expect(pasteBox(page)).toHaveValue(AVRO.hex);
  await expect(field(page, "city")).toBeVisible();
});

test("it runs under the policy that the manual states", async ({ page, otherSite, baseURL }) => {
  const [, stated] = readFileSync("docs/embedding.md", "utf8").match(/^(script-src .*)$/m);
  const policy = `default-src 'none'; img-src data:; ${stated.replace("https://example.com", new URL(baseURL).origin)}`;
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  await page.goto(otherSite.publish(otherSite.embedScript + avroElement(), head));
  await field(page, "city").click();
  await expect(field(page, "city")).toHaveAttribute("aria-selected", "true");
});

test("it runs in documentation that is opened from disk", async ({ page, otherSite }) => {
  otherSite.copy("dist");
  otherSite.publish(`<script src="embed.js"></script>${avroElement()}`);
  await page.goto(pathToFileURL(`${otherSite.folder}/index.html`).href);
  await expect(field(page, "city")).toContainText("Berlin");
});

test("markup in its input stays text", async ({ page, otherSite }) => {
  const input = `{"note":"&lt;b id=bold>x&lt;/b>&#x202e;"}`;
  await page.goto(otherSite.publish(`${otherSite.embedScript}<magic-byte>${input}</magic-byte>`));
  await expect(field(page, "note")).toContainText("<b id=bold>x</b>\\u202e");
  await expect(page.locator("#bold")).toHaveCount(0);
});
