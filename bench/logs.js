// Large inputs in the page: first rows, growth with size, memory, and whether the page stays responsive.

import { linkSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { avroFile, dumpFile, LARGE, MIB, NEEDLES, SEGMENT_NAME, segmentFile, withFolder } from "./log-files.js";
import { withChromium } from "./tab.js";
import { median, printTable } from "./report.js";

/** @import { InTab } from "./tab.js" */

const FIRST_ROWS_ROUNDS = 5;

/** @type {(inTab: InTab, path: string) => Promise<number>} */
async function firstRows(inTab, path) {
  const samples = [];
  while (samples.length < FIRST_ROWS_ROUNDS) {
    samples.push(await inTab((tab) => tab.pick(path).then(() => tab.until("firstRows"))));
  }
  return median(samples);
}

/**
 * One tab is left alone and timed. Another is scrolled and searched while it works, and watched for long tasks.
 * @param {InTab} inTab
 * @param {string} input What it is, in words.
 * @param {string} path
 * @param {number} size
 */
async function measure(inTab, input, path, size = statSync(path).size) {
  const timed = await inTab(async (tab) => {
    await tab.pick(path);
    const [indexed, records] = [await tab.until("indexed"), await tab.until("done").then(() => tab.rows())];
    await tab.type(NEEDLES[0]);
    return { records: String(records), "index, ms": indexed, "search, ms": await tab.until("done") };
  });
  const watched = await inTab(async (tab) => {
    await tab.pick(path);
    await tab.until("firstRows").then(() => tab.scroll());
    await tab.until("indexed").then(() => tab.scroll());
    await tab.type("oslo");
    await tab.until("firstRows").then(() => tab.page.locator("button::-p-text(Table)").click());
    await tab.page.waitForSelector(".records-grid .list").then(() => tab.scroll());
    await tab.until("done").then(() => tab.scroll());
    return { "longest task, ms": (await tab.longestTask()) || "under 50", "wasm, MiB": (await tab.memory()) / MIB };
  });
  return { input, MiB: size / MIB, "first rows, ms": await firstRows(inTab, path), ...timed, ...watched };
}

/**
 * Prints one table of inputs, each of which `make` writes into a folder and measures.
 * @param {string} title
 * @param {(inTab: InTab, folder: string) => AsyncIterable<Record<string, string | number>>} make
 */
function table(title, make) {
  return withFolder((folder) =>
    withChromium(async (inTab, browser) => {
      const rows = [];
      for await (const row of make(inTab, folder)) rows.push(row);
      printTable(`${title}, in ${await browser.version()}`, rows);
    }),
  );
}

export function benchLogs() {
  return table("Segments in the page", async function* (inTab, folder) {
    const small = await firstRows(inTab, segmentFile(folder, MIB).path);
    for (const size of [Math.min(100 * MIB, LARGE / 2), LARGE]) {
      const row = await measure(inTab, "segment", segmentFile(folder, size).path);
      yield { ...row, "first rows against 1 MiB": row["first rows, ms"] / small };
    }
  });
}

export function benchLargeFiles() {
  return table("Other large files in the page", async function* (inTab, folder) {
    for (const [input, write] of Object.entries({ "kcat -J dump": dumpFile, "Avro file": avroFile })) {
      const path = await write(folder, LARGE);
      yield await measure(inTab, input, path);
      rmSync(path);
    }
  });
}

export function benchPartitions() {
  return table("Many partitions in the page", async function* (inTab, folder) {
    const { path } = segmentFile(join(folder, "orders-0"), LARGE);
    for (const partition of ["orders-1", "orders-2", "orders-3", "orders-4"]) {
      mkdirSync(join(folder, partition));
      linkSync(path, join(folder, partition, SEGMENT_NAME));
    }
    yield await measure(inTab, "five partitions", folder, 5 * statSync(path).size);
  });
}
