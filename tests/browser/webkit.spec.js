// The main flows in WebKit, the engine of Safari.

import { readFileSync } from "node:fs";
import { expect } from "./support/helpers.js";
import { AVRO, SINGLE_FILE, ZSTD_SEGMENT, avroElement, test } from "./support/homes.js";
import { launchWebKit } from "./support/webkit.js";

test.describe.configure({ mode: "default" });
test.skip(process.platform !== "linux", "WebKitGTK's driver runs on Linux.");

const CONTROL = "\uE009";
let webkit;

test.beforeAll(async () => (webkit = await launchWebKit()));
test.afterAll(() => webkit?.close());

const run = (script, ...args) => webkit.send("execute/sync", { script: `return (${script})(...arguments)`, args });

const find = (selector) => webkit.send("element", { using: "css selector", value: selector }).then((found) => Object.values(found)[0]);

const click = async (selector) => webkit.send(`element/${await find(selector)}/click`);

function expectText(selector, text) {
  const textOf = (selector) => {
    const root = document.querySelector("magic-byte")?.shadowRoot ?? document;
    return [...root.querySelectorAll(selector)].map((element) => element.textContent).join("\n");
  };
  return expect.poll(() => run(textOf, selector)).toContain(text);
}

async function visit(url) {
  await webkit.send("url", { url: "about:blank" });
  await webkit.send("url", { url });
}

/** The page has started once its paste box has the focus. */
async function openPage(url) {
  await visit(url);
  await expect.poll(() => run(() => document.activeElement.ariaLabel), { timeout: 40_000 }).toBe("Input");
}

function withControl(keys) {
  const presses = [...keys].flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]);
  const actions = [{ type: "keyDown", value: CONTROL }, ...presses, { type: "keyUp", value: CONTROL }];
  return webkit.send("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
}

/** Copies the text from a field of its own, and pastes it over the paste box. */
async function paste(text) {
  await run((text) => {
    const source = Object.assign(document.createElement("textarea"), { id: "source", value: text });
    document.body.appendChild(source).focus();
  }, text);
  await withControl("ac");
  await run(() => document.querySelector("#source").remove());
  await click("textarea");
  await withControl("av");
}

async function drop(files) {
  const listed = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  const isTaken = (listed) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of listed) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    return !document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  };
  await expect.poll(() => run(isTaken, listed)).toBe(true);
}

for (const home of ["site", "single file"]) {
  test(`WebKit: the ${home} explains a pasted message, and undoes the next paste`, async ({ baseURL }) => {
    await openPage(home === "site" ? baseURL : SINGLE_FILE);
    await paste(AVRO.hex);
    await expectText(".finding", "schema-missing");
    await paste(JSON.stringify({ schema: AVRO.schema }));
    await expectText("[role=treeitem]", "Berlin");
    await paste('{"next":1}');
    await expectText("[role=treeitem]", "next");
    await expectText(".undo", "Replaced the input");
    await withControl("z");
    await expectText("[role=treeitem]", "Berlin");
  });

  test(`WebKit: the ${home} lists a dropped segment, and opens a link to it`, async ({ baseURL }) => {
    await openPage(home === "site" ? baseURL : SINGLE_FILE);
    await drop({ "00000000000000000000.log": readFileSync(ZSTD_SEGMENT.path), "parcel.avsc": ZSTD_SEGMENT.schema });
    await expectText(".records", "billing-976");
    await click("[title=Share]");
    const link = () => run(() => document.querySelector(".share-text")?.value ?? "");
    await expect.poll(link).toContain("#share=");
    await openPage(await link());
    await expectText("[role=treeitem]", "search-999");
  });
}

test("WebKit: an embed from another origin decodes", async ({ otherSite }) => {
  await visit(otherSite.publish(otherSite.embedScript + avroElement()));
  await expectText("[role=treeitem]", "Berlin");
});
