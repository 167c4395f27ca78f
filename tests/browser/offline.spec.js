import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { addSchema, downloaded, enter, expect, field, open, pasteBox, pickFiles } from "./support/helpers.js";
import { AVRO, PROTOBUF, SINGLE_FILE, ZSTD_SEGMENT, test } from "./support/homes.js";

test("the single file decodes Avro, Protobuf and a compressed segment with the network off", async ({ page, context }) => {
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  await context.setOffline(true);
  await page.goto(SINGLE_FILE);

  await addSchema(page, AVRO.schema, AVRO.id);
  await enter(page, AVRO.hex);
  await expect(field(page, "city")).toContainText("Berlin");
  await addSchema(page, PROTOBUF.schema, PROTOBUF.id);
  await enter(page, PROTOBUF.hex);
  await expect(field(page, "sku").first()).toContainText("TEA-250");
  await addSchema(page, ZSTD_SEGMENT.schema, 7);
  await pickFiles(page, ZSTD_SEGMENT.path);
  await expect(field(page, "carrier")).toContainText("search-999");
  expect(requests.filter((url) => !url.startsWith("blob:"))).toEqual([SINGLE_FILE]);
});

test("the site offers the single file", async ({ page }) => {
  await open(page);
  const file = await downloaded(page, () => page.getByRole("link", { name: "as one file" }).click());
  expect(file.equals(readFileSync("dist/magicbyte.html"))).toBe(true);
});

test("the page takes a paste before the engine has arrived", async ({ page }) => {
  const held = new Promise((resolve) => page.route("**/engine-*", resolve));
  await page.goto("./");
  await pasteBox(page).fill('{"early":true}');
  await (await held).continue();
  await expect(field(page, "early")).toContainText("true");
});

test.describe("after one visit", () => {
  test.use({ serviceWorkers: "allow" });
  const cacheNames = (page) => page.evaluate(() => caches.keys());

  test.beforeEach(async ({ page, otherSite }) => {
    otherSite.copy("dist");
    await page.goto(otherSite.url);
    await page.evaluate(() => navigator.serviceWorker.ready);
    await pasteBox(page).waitFor();
  });

  test("the site reloads with its server gone", async ({ page, otherSite }) => {
    otherSite.close();
    await page.reload();
    await enter(page, '{"offline":true}');
    await expect(field(page, "offline")).toContainText("true");
  });

  test("a new version shows on the next visit, and replaces the kept one", async ({ page, otherSite }) => {
    const [oldCache] = await cacheNames(page);
    const rewrite = (name, change) => {
      const path = `${otherSite.folder}/${name}`;
      writeFileSync(path, change(readFileSync(path, "utf8")));
    };
    const [script] = readFileSync("dist/index.html", "utf8").match(/site-\w+\.js/);
    renameSync(`${otherSite.folder}/${script}`, `${otherSite.folder}/site-next.js`);
    rewrite("index.html", (text) => text.replace(script, "site-next.js").replace("<title>", "<title>Next "));
    rewrite("service-worker.js", (text) => text.replace(script, "site-next.js").replace(oldCache.slice(-12), "next"));

    await page.reload();
    await expect(page).toHaveTitle(/^Next/);
    await expect.poll(() => cacheNames(page)).toEqual([expect.stringMatching(/ next$/)]);
    otherSite.close();
    await page.reload();
    await expect(page).toHaveTitle(/^Next/);
    await enter(page, '{"offline":true}');
    await expect(field(page, "offline")).toContainText("true");
  });
});
