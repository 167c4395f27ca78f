// The first record with as many schemas loaded as a large estate has, and with a tenth of them.

import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MIB, withFolder } from "./log-files.js";
import { printTable, timeInTurns } from "./report.js";
import { times } from "./shapes.js";
import { withChromium } from "./tab.js";

/** @typedef {{ message: string, files: Record<string, string> }} Estate A message in hex, and schemas by path. */

const OPTIONAL_FIELDS = times(20, (index) => ({ name: `f${index}`, type: ["null", "string"] }));

/** @type {(name: string, uses: string[]) => string} */
function record(name, uses) {
  const fields = [...OPTIONAL_FIELDS, ...uses.map((used) => ({ name: `r${used}`, type: ["null", `shop.${used}`] }))];
  return JSON.stringify({ type: "record", name, namespace: "shop", fields });
}

/** Up to three earlier ones, spread over all of them. @param {number} index */
const earlier = (index) => [...new Set([7, 13, 31].map((step) => Math.floor((index * step) / 32)))].filter((other) => other < index);

/** @type {(index: number) => string} */
function protoFile(index) {
  const imports = earlier(index).map((other) => `import "shop/s${other}/types.proto";`);
  const fields = (/** @type {number} */ message) => earlier(index).map((other, at) => `shop.s${other}.M${message} r${other} = ${3 + at};`);
  const messages = times(5, (message) => `message M${message} { int64 id = 1; string city = 2; ${fields(message).join(" ")} }`);
  return [`syntax = "proto3"; package shop.s${index};`, ...imports, ...messages].join("\n");
}

/** @type {[string, number, (count: number) => Estate][]} */
const ESTATES = [
  ["Avro schemas with references, in a listing", 20_000, (count) => {
    const reply = (/** @type {number} */ index) => {
      const uses = earlier(index).map((other) => `T${other}`);
      const references = uses.map((used) => ({ name: `shop.${used}`, subject: used, version: 1 }));
      return { id: index + 1, subject: `T${index}`, version: 1, schema: record(`T${index}`, uses), references };
    };
    return { message: `00${count.toString(16).padStart(8, "0")}${"00".repeat(23)}`, files: { "schemas.json": JSON.stringify(times(count, reply)) } };
  }],
  [".proto files that import each other", 5000, (count) => ({
    message: "080712046f736c6f",
    files: Object.fromEntries(times(count, (index) => [`shop/s${index}/types.proto`, protoFile(index)])),
  })],
  [".avsc files that use each other (not tuned to)", 5000, (count) => ({
    message: `02086f736c6f${"00".repeat(22)}`,
    files: Object.fromEntries(times(count, (index) => [`T${index}.avsc`, record(`T${index}`, earlier(index).map((other) => `T${other}`))])),
  })],
];

/** @type {(folder: string, estate: Estate) => string[]} Gives the command that reads it. */
function write(folder, { message, files }) {
  rmSync(folder, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, "schemas", path)), { recursive: true });
    writeFileSync(join(folder, "schemas", path), text);
  }
  writeFileSync(join(folder, "message.txt"), message);
  return ["target/release/magicbyte", join(folder, "message.txt"), "--schema", join(folder, "schemas")];
}

/** @param {string[]} command */
async function timeOf([program, ...args]) {
  const [time] = await timeInTurns([() => spawnSync(program, args, { stdio: "ignore" })], { rounds: 5, warmUps: 1 });
  return time;
}

export function benchSchemas() {
  return withFolder((root) =>
    withChromium(async (inTab) => {
      const [folder, rows] = [join(root, "estate"), /** @type {Record<string, string | number>[]} */ ([])];
      for (const [what, count, make] of ESTATES) {
        const tenth = await timeOf(write(folder, make(count / 10)));
        const command = write(folder, make(count));
        const time = await timeOf(command);
        // Node does not tell a child's peak memory. GNU time does.
        const { stderr } = spawnSync("time", ["--format=%M", ...command], { stdio: ["ignore", "ignore", "pipe"] });
        const page = await inTab(async (tab) => {
          await tab.pick(folder);
          await tab.page.waitForSelector("[role=treeitem]");
          return { "Page, ms": await tab.untilIdle(), "Page, MiB": (await tab.memory()) / MIB };
        });
        const memory = Number(String(stderr).trim().split("\n").at(-1)) / 1024;
        rows.push({ Schemas: `${count} ${what}`, "Command line, ms": time, "Times a tenth": time / tenth, "Peak MiB": memory, ...page });
      }
      printTable("The first record, with many schemas", rows);
    }),
  );
}
