// Filters, orders and regular expressions, on the command line.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { MIB, SEGMENT_NAME, withFolder } from "./log-files.js";
import { printTable, timeInTurns } from "./report.js";
import { writeSegment } from "./segment.js";
import { times } from "./shapes.js";

const PARTITIONS = 40;
const PLAIN_BYTES = 400 * MIB;

/** @param {number | string} seed */
const hex = (seed) => createHash("md5").update(String(seed)).digest("hex");

/** Sizes vary, each record has an id of its own and an accent, and one in a thousand has an address. */
const MESSAGES = times(20_000, (index) => {
  const note = "Tromsø refund ".repeat((index * 7919) % 23);
  return { value: Buffer.from(JSON.stringify({ id: hex(index), note, to: index % 1000 ? "ann" : "ann@example.com" })) };
});

const ONE_ID = ["--filter", hex(17)];
/** @type {[string, string[]][]} The first is what the others are measured against. */
const RUNS = [
  ["One id, by offset", [...ONE_ID, "--order", "offset"]],
  ["One id, by time", [...ONE_ID, "--order", "time"]],
  ["One id, by size", [...ONE_ID, "--order", "size"]],
  ["A thousand ids, in any case", ["--regex", "--ignore-case", "--filter", times(1000, (index) => hex(30 * index)).join("|")]],
  ["An e-mail address", ["--regex", "--filter", String.raw`[\w.+-]{1,64}@[\w.-]{1,255}`]],
  ["Every record, by offset", ["--order", "offset"]],
  ["Every record, by time", ["--order", "time"]],
  ["Every record, by size", ["--order", "size"]],
];

export function benchFilters() {
  return withFolder(async (folder) => {
    for (let partition = 0; partition < PARTITIONS; partition++) {
      mkdirSync(join(folder, `orders-${partition}`));
      writeSegment(join(folder, `orders-${partition}`, SEGMENT_NAME), MESSAGES, "zstd", PLAIN_BYTES / PARTITIONS);
    }
    const run = (/** @type {string[]} */ options) => () => {
      const { status } = spawnSync("target/release/magicbyte", [folder, ...options], { stdio: "ignore" });
      if (status !== 0) throw new Error(`magicbyte ${options.slice(0, 2).join(" ")} failed.`);
    };
    const millis = await timeInTurns(RUNS.map(([, options]) => run(options)), { rounds: 3, warmUps: 0 });
    const rows = RUNS.map(([Work], index) => ({ Work, ms: millis[index], "Times the first": millis[index] / millis[0] }));
    printTable(`${PLAIN_BYTES / MIB} MiB of JSON in ${PARTITIONS} partitions, with zstd`, rows);
  });
}
