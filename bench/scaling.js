// Time and memory at ten times each usual size, on the command line.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MIB, withFolder } from "./log-files.js";
import { printTable, timeInTurns } from "./report.js";
import { times } from "./shapes.js";
import { COMPRESSED } from "./workloads.js";

/** @typedef {{ input: string | Buffer, schemas?: string }} Files */

/** @type {(name: string, count: number) => string} */
const avroRecord = (name, count) =>
  JSON.stringify({ type: "record", name, fields: times(count, (index) => ({ name: `f${index}`, type: "int" })) });
/** @type {(count: number) => string} */
const protoMessage = (count) => `syntax = "proto3"; message M { ${times(count, (index) => `int32 f${index} = ${index + 1};`).join(" ")} }`;
/** @type {(count: number, reply: (id: number) => object) => string} */
const listing = (count, reply) => JSON.stringify(times(count, (index) => ({ id: index + 1, subject: `s${index}`, version: 1, ...reply(index + 1) })));

/** @type {[string, number, (count: number) => Files][]} */
const GROWING = [
  ["MiB of segment", 20, (count) => ({ input: COMPRESSED[0].make(count * MIB) })],
  ["keys of a JSON object", 50_000, (count) => ({ input: `{${times(count, (index) => `"key${index}":${index}`)}}` })],
  ["headers", 20_000, (count) => ({ input: times(count, (index) => `h${index % 5000}=${index}`).join("\n") })],
  ["Avro fields", 10_000, (count) => ({ input: `0000000001${"02".repeat(count)}`, schemas: avroRecord("R", count) })],
  ["Protobuf fields", 1800, (count) => ({ input: "0000000001000801", schemas: protoMessage(count) })],
  ["Avro schemas", 1000, (count) => ({ input: `0000000001${"02".repeat(20)}`, schemas: listing(count, (id) => ({ schema: avroRecord(`R${id % 50}`, 20) })) })],
  ["Protobuf schemas", 1000, (count) => ({ input: "0000000001000801", schemas: listing(count, () => ({ schemaType: "PROTOBUF", schema: protoMessage(20) })) })],
];

/**
 * @param {string} folder
 * @param {Files} files
 */
async function measure(folder, { input, schemas }) {
  const [inputPath, schemasPath] = [join(folder, "input"), join(folder, "schemas")];
  writeFileSync(inputPath, input);
  writeFileSync(schemasPath, schemas ?? "");
  const command = ["target/release/magicbyte", inputPath, ...(schemas ? ["--schema", schemasPath] : [])];
  const [time] = await timeInTurns([() => spawnSync(command[0], command.slice(1), { stdio: "ignore" })], { rounds: 5, warmUps: 1 });
  // Node does not tell a child's peak memory. GNU time does.
  const { stderr } = spawnSync("time", ["--format=%M", ...command], { stdio: ["ignore", "ignore", "pipe"] });
  return { time, memory: Number(String(stderr).trim().split("\n").at(-1)) / 1024 };
}

export function benchScaling() {
  return withFolder(async (folder) => {
    const rows = [];
    for (const [what, count, make] of GROWING) {
      const [usual, tenfold] = [await measure(folder, make(count)), await measure(folder, make(10 * count))];
      rows.push({
        Input: `${count} ${what}`,
        ms: usual.time,
        "Tenfold, ms": tenfold.time,
        "Peak MiB": usual.memory,
        "Tenfold, peak MiB": tenfold.memory,
      });
    }
    printTable("Growth, on the command line", rows);
  });
}
