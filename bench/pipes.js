// A dump through a pipe, and dumps with one very long line, on the command line.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import { MIB, withFolder } from "./log-files.js";
import { printTable } from "./report.js";
import { times } from "./shapes.js";

const COMMAND = "target/release/magicbyte";

/** @type {(offset: number, note?: string) => string} */
const line = (offset, note = "x".repeat(150)) =>
  `${JSON.stringify({ topic: "orders", partition: 0, offset, tstype: "create", ts: 1, key: `k${offset}`, payload: JSON.stringify({ id: offset, note }) })}\n`;
/** @type {(count: number) => string} */
const lines = (count) => times(count, (offset) => line(offset)).join("");

/** @param {string} said What GNU time printed last. */
function figures(said) {
  const [kibibytes, seconds] = (said.trim().split("\n").at(-1) ?? "").split(" ").map(Number);
  return { s: seconds, "Peak MiB": kibibytes / 1024 };
}

/** @param {number} bytes */
async function throughPipe(bytes) {
  const block = Buffer.from(lines(4000));
  const child = spawn("time", ["--format=%M %e", COMMAND], { stdio: ["pipe", "ignore", "pipe"] });
  const said = child.stderr.toArray();
  await pipeline(Readable.from(times(Math.ceil(bytes / block.length), () => block)), child.stdin);
  return { Input: `${bytes / 1e6} MB through a pipe`, ...figures((await said).join("")) };
}

async function firstRecord() {
  const child = spawn(COMMAND, [], { stdio: ["pipe", "pipe", "ignore"] });
  await setTimeout(500);
  const start = performance.now();
  child.stdin.write(line(0));
  await once(child.stdout, "data");
  child.stdin.end();
  return { Input: "The first record of an open pipe", s: (performance.now() - start) / 1000 };
}

export function benchPipes() {
  return withFolder(async (folder) => {
    /** @type {(Input: string, text: string) => Record<string, string | number>} */
    const ofFile = (Input, text) => {
      const path = join(folder, "dump.jsonl");
      writeFileSync(path, text);
      return { Input, ...figures(String(spawnSync("time", ["--format=%M %e", COMMAND, path], { stdio: ["ignore", "ignore", "pipe"] }).stderr)) };
    };
    printTable("Pipes and long lines", [
      await throughPipe(300e6),
      await throughPipe(3000e6),
      await firstRecord(),
      ofFile("A line of 300 KB, then 45,000", line(0, "x".repeat(300e3)) + lines(45e3)),
      ofFile("A line of 300 KB, then 450,000", line(0, "x".repeat(300e3)) + lines(450e3)),
      ofFile("A line of 130 MiB among 2,000", lines(1000) + line(0, "x".repeat(130 * MIB)) + lines(1000)),
    ]);
  });
}
