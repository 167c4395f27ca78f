// From typing the address to the first decoded paste, on a line of 20 Mbit/s.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { once } from "node:events";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { median, printTable } from "./report.js";
import { withChromium } from "./tab.js";

/** @import { Browser } from "puppeteer-core" */

const LINE = { download: 20e6 / 8, upload: 5e6 / 8, latency: 20 };
const ROUNDS = 9;
/** @type {Record<string, string>} What a static host compresses. */
const TEXT_TYPES = { ".html": "text/html", ".js": "text/javascript" };

/**
 * Serves a build as a static host does, with gzip for text.
 * @param {string} folder
 */
async function host(folder) {
  /** @type {Map<string, Buffer>} */
  const bodies = new Map();
  const server = createServer((request, response) => {
    const name = String(request.url).slice(1) || "index.html";
    const type = TEXT_TYPES[extname(name)];
    // The offline copy is fetched outside the slow line, and would serve the later visits.
    if (!/^(index\.html|[\w-]+-\w{12}\.[\w.]+)$/.test(name)) return response.writeHead(404).end();
    const body = bodies.get(name) ?? (type ? gzipSync : Buffer.from)(readFileSync(join(folder, name)));
    bodies.set(name, body);
    const headers = type ? { "content-type": type, "content-encoding": "gzip" } : {};
    return response.writeHead(200, { ...headers, "cache-control": "max-age=3600" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}

/** Runs in the page. Pastes as soon as there is a box, and keeps in `firstResult` when the tree showed it. */
function pasteAtOnce() {
  const firstResult = new Promise((resolve) => {
    new MutationObserver(() => {
      const box = document.querySelector("textarea");
      if (box?.value === "") {
        box.value = '{"city":"Berlin"}';
        box.dispatchEvent(new InputEvent("input", { bubbles: true }));
      }
      if (document.querySelector("[role=tree]")?.textContent?.includes("Berlin")) resolve(performance.now());
    }).observe(document, { subtree: true, childList: true });
  });
  Object.assign(window, { firstResult });
}

/**
 * The milliseconds of a first visit, and of a second with the browser's cache.
 * @param {Browser} browser
 * @param {string} url
 */
async function visitTwice(browser, url) {
  const context = await browser.createBrowserContext();
  const times = [];
  while (times.length < 2) {
    const page = await context.newPage();
    await page.emulateNetworkConditions(LINE);
    await page.evaluateOnNewDocument(pasteAtOnce);
    await page.goto(url);
    times.push(Number(await page.evaluate("firstResult")));
    await page.close();
  }
  await context.close();
  return times;
}

/** MAGICBYTE_BASELINE may name the dist/ of another build, which then takes turns with this one. */
export function benchFirstResult() {
  const folders = ["dist", ...(process.env.MAGICBYTE_BASELINE ? [process.env.MAGICBYTE_BASELINE] : [])];
  return withChromium(async (_, browser) => {
    const sites = await Promise.all(folders.map(host));
    /** @type {number[][][]} */
    const visits = sites.map(() => []);
    for (let round = -1; round < ROUNDS; round++) {
      for (const [index, site] of sites.entries()) {
        const times = await visitTwice(browser, site.url);
        if (round >= 0) visits[index].push(times);
      }
    }
    sites.forEach((site) => site.close());
    const row = (/** @type {string} */ folder, /** @type {number} */ index) => ({
      Build: folder,
      "First visit, ms": median(visits[index].map(([cold]) => cold)),
      "Second visit, ms": median(visits[index].map(([, warm]) => warm)),
    });
    printTable("To the first result, at 20 Mbit/s", folders.map(row));
  });
}
