// Peak memory for one value at the size limit, on the command line and in the page.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { MIB, withFolder } from "./log-files.js";
import { printTable } from "./report.js";
import { withChromium } from "./tab.js";

const LIMIT = 64 * MIB;

/**
 * As many items as fit between an opening and a closing. Each character is one byte.
 * @param {string} opening
 * @param {(index: number) => string} item
 * @param {string} closing
 */
function filled(opening, item, closing, size = LIMIT) {
  const bytes = Buffer.alloc(size);
  let end = bytes.write(opening, "latin1");
  for (let index = 0, text; end + (text = item(index)).length + closing.length <= size; index++) end += bytes.write(text, end, "latin1");
  return bytes.subarray(0, end + bytes.write(closing, end, "latin1"));
}

/** @type {(size?: number) => Buffer} */
const orders = (size) => filled("[", (index) => `{"id":${index},"city":"Oslo","total":12.5,"items":["a","b"]},`, "null]", size);
const JAVA_ARRAY = "\xac\xed\0\x05ur\0\x13[Ljava.lang.Object;\0\0\0\0\0\0\0\0\x02\0\0xp\x00\xa0\0\0";

/** @type {Record<string, () => Buffer>} */
const VALUES = {
  Text: () => Buffer.alloc(LIMIT, "hello, Kafka "),
  Bytes: () => Buffer.alloc(LIMIT, "\x07\x80\xfe\xff", "latin1"),
  "JSON records": orders,
  "JSON keys": () => filled("{", (index) => `"k${index}":${index},`, '"end":0}'),
  "JSON in gzip": () => gzipSync(orders(), { level: 1 }),
  "JSON of 128 MiB, which is refused": () => orders(2 * LIMIT),
  "XML rows, 23 MB": () => filled("<a>", (index) => `<row id="${index}"><c>oslo</c><n>${index}</n></row>`, "</a>", 23e6),
  "XML rows": () => filled("<a>", (index) => `<row id="${index}"><c>oslo</c><n>${index}</n></row>`, "</a>"),
  "XML siblings": () => filled("<a>", () => '<entry-of-list/>', "</a>"),
  CSV: () => filled("id,city,total\n", (index) => `${index},Oslo,12.5\n`, ""),
  "Protobuf fields": () => filled("", () => "\x0a\x0e\x08\x05\x12\x0aOslo-Bergn", ""),
  "MessagePack nulls": () => Buffer.concat([Buffer.from("dd03fffffb", "hex"), Buffer.alloc(LIMIT - 5, 0xc0)]),
  "Java strings": () => filled(JAVA_ARRAY, () => "t\0\x03abc", ""),
};

/** @param {string} path */
function onCommandLine(path) {
  const { stderr } = spawnSync("time", ["--format=%M %e", "target/release/magicbyte", path], { stdio: ["ignore", "ignore", "pipe"] });
  const [kibibytes, seconds] = (String(stderr).trim().split("\n").at(-1) ?? "").split(" ").map(Number);
  return { "Command line, MiB": kibibytes / 1024, s: seconds };
}

export function benchLargeValues() {
  return withFolder((folder) =>
    withChromium(async (inTab) => {
      const rows = [];
      for (const [name, make] of Object.entries(VALUES)) {
        const path = join(folder, "value.bin");
        writeFileSync(path, make());
        const inPage = await inTab(async (tab) => {
          await tab.pick(path);
          const time = await tab.untilIdle();
          return { "Page, MiB": (await tab.memory()) / MIB, "Page, s": time / 1000 };
        });
        rows.push({ Value: name, ...onCommandLine(path), ...inPage });
      }
      printTable("One value of 64 MiB", rows);
    }),
  );
}
