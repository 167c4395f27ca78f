// Large inputs in the page: first rows, growth with size, memory, and whether the page stays responsive.

import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { avroFile, dumpFile, LARGE, MIB, NEEDLES, SEGMENT_NAME, segmentFile, withFolder } from "./log-files.js";
import { segment } from "./segment.js";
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

export function benchArchives() {
  return table("Archives in the page", async function* (inTab, folder) {
    const { path } = segmentFile(join(folder, "orders-0"), LARGE / 4);
    for (const name of ["orders.tar", "orders.tar.gz"]) {
      execFileSync("tar", ["--create", "--auto-compress", "--file", name, "orders-0"], { cwd: folder });
      yield await measure(inTab, name, join(folder, name), statSync(path).size);
    }
  });
}

/**
 * A broker's folder with 3,000 partitions, each with four small segments and ten side files.
 * @param {string} folder
 */
function writeBroker(folder) {
  const bytes = segment(Array.from({ length: 20 }, (_, id) => ({ value: Buffer.from(JSON.stringify({ id })) })));
  for (let number = 0; number < 3000; number++) {
    const partition = join(folder, `topic${Math.floor(number / 10)}-${number % 10}`);
    mkdirSync(partition);
    for (const base of [0, 20, 40, 60]) {
      const stem = join(partition, String(base).padStart(20, "0"));
      bytes.writeBigInt64BE(BigInt(base));
      writeFileSync(`${stem}.log`, bytes);
      for (const ending of [".index", ".timeindex"]) writeFileSync(stem + ending, Buffer.alloc(24));
    }
    writeFileSync(join(partition, "leader-epoch-checkpoint"), "0\n1\n0 0\n");
    writeFileSync(join(partition, "partition.metadata"), "version: 0\n");
  }
  writeFileSync(join(folder, "log-start-offset-checkpoint"), "0\n0\n");
}

export function benchManyFiles() {
  return table("Many files in the page", async function* (inTab, folder) {
    writeBroker(folder);
    yield await inTab(async (tab) => {
      await tab.pick(folder);
      return {
        input: "42,000 files",
        "progress, ms": await tab.until("progress"),
        "first rows, ms": await tab.until("firstRows"),
        "index, ms": await tab.until("indexed"),
        records: String(await tab.until("done").then(() => tab.rows())),
        "longest task, ms": (await tab.longestTask()) || "under 50",
      };
    });
  });
}
