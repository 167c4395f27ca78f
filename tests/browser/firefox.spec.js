// The main flows in the installed Firefox. Playwright drives only its own build, so this uses WebDriver BiDi.

import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { findBrowser } from "../../scripts/browsers.js";
import { expect } from "./support/helpers.js";
import { AVRO, SINGLE_FILE, ZSTD_SEGMENT, avroElement, test } from "./support/homes.js";

test.describe.configure({ mode: "default" });

let firefox, tab, downloads, errors;

test.beforeAll(async () => {
  downloads = mkdtempSync(join(tmpdir(), "magicbyte-"));
  const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": downloads };
  firefox = await puppeteer.launch({ browser: "firefox", executablePath: findBrowser("firefox"), extraPrefsFirefox });
});

test.afterAll(async () => {
  await firefox.close();
  rmSync(downloads, { recursive: true });
});

test.beforeEach(async () => {
  [tab, errors] = [await firefox.newPage(), []];
  tab.on("pageerror", (error) => errors.push(String(error)));
  await tab.setViewport({ width: 1280, height: 900 });
});

test.afterEach(async () => {
  await tab.close();
  expect(errors).toEqual([]);
});

async function visit(url) {
  await tab.goto(url);
  await expect.poll(() => tab.$(">>> textarea").then(Boolean)).toBe(true);
}

const click = (selector, text) => tab.locator(`>>> ${selector} ::-p-text(${text})`).click();

const textOf = (selector) => tab.$$eval(`>>> ${selector}`, (found) => found.map((it) => it.textContent).join("\n"));

const expectText = (selector, text) => expect.poll(() => textOf(selector)).toContain(text);

/** Puts the text in the box, cuts it and pastes it back, so that it comes from the clipboard. */
async function paste(text) {
  await tab.$eval("textarea", (box, text) => Object.assign(box, { value: text }).select(), text);
  await tab.focus("textarea");
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await tab.keyboard.down(modifier);
  for (const key of "axv") await tab.keyboard.press(key);
  await tab.keyboard.up(modifier);
}

function drop(files) {
  const listed = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  return tab.evaluate((listed) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of listed) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, listed);
}

for (const home of ["site", "single file"]) {
  test(`Firefox: the ${home} explains a pasted message`, async ({ baseURL }) => {
    await visit(home === "site" ? baseURL : SINGLE_FILE);
    await drop({ "parcel.avsc": AVRO.schema });
    await expectText("[title=Schemas]", "1");
    await paste(AVRO.hex);
    await expectText("[role=treeitem]", "Berlin");
    await click("[role=tree]", "city");
    await expectText(".explanation", "42 65 72 6c 69 6e");
  });
}

test("Firefox: a dropped segment is listed and exported", async ({ baseURL }) => {
  await visit(baseURL);
  await drop({ "00000000000000000000.log": readFileSync(ZSTD_SEGMENT.path), "parcel.avsc": ZSTD_SEGMENT.schema });
  await expectText("[role=treeitem]", "search-999");
  await click(".menu", "Export");
  await click(".menu-list", "JSON Lines");
  const path = join(downloads, "records.jsonl");
  const saved = () => (existsSync(path) ? readFileSync(path, "utf8") : "");
  await expect.poll(saved).toMatch(/"search-999".*\n.*"billing-976"/);
});

test("Firefox: an embed from another origin decodes, and follows the host's theme", async ({ otherSite }) => {
  await visit(otherSite.publish(otherSite.embedScript + avroElement()));
  await expectText("[role=treeitem]", "Berlin");
  await tab.evaluate(() => (document.body.style.color = "white"));
  await expect.poll(() => tab.$eval(">>> .app", (app) => getComputedStyle(app).colorScheme)).toBe("dark");
});
