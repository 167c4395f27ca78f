// The large files that logs are timed on: one set of JSON orders, as a segment, a dump or an Avro file.

import { appendFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import avsc from "avsc";
import { writeSegment } from "./segment.js";
import { record, seeded, times } from "./shapes.js";

export const MIB = 2 ** 20;
/** $BENCH_MIB makes the large files smaller, for a quick look. */
export const LARGE = Number(process.env.BENCH_MIB ?? 1024) * MIB;
export const SEGMENT_NAME = "00000000000000000000.log";

const random = seeded();
/** About 210 bytes each in a segment, so that 1 GiB holds five million. Files repeat them. */
const ORDERS = times(50_000, (index) => ({
  id: `ord-${1e7 + index * 97}`,
  customer: `customer-${random(1e6)}@example.com`,
  state: ["NEW", "PAID", "SHIPPED", "RETURNED"][random(4)],
  total: random(1e5) / 100 + 0.5,
  address: { street: `${random(200)} Harbour Road`, city: ["Berlin", "Lyon", "Oslo", "Köln"][random(4)] },
  items: times(1 + random(3), () => `SKU-${random(1e6)}`),
}));
/** @type {any} */
const ORDER_SCHEMA = record("Order", {
  id: "string",
  customer: "string",
  state: "string",
  total: "double",
  address: record("Address", { street: "string", city: "string" }),
  items: { type: "array", items: "string" },
});
/** Each matches one order in 50,000. */
export const NEEDLES = [31_337, 20_011, 47_003].map((index) => ORDERS[index].id);

/**
 * Runs `work` with a folder that is deleted afterwards.
 * @param {(folder: string) => Promise<void>} work
 */
export async function withFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "magicbyte-bench-"));
  await work(folder).finally(() => rmSync(folder, { recursive: true }));
}

/**
 * @param {string} folder
 * @param {number} size Before compression.
 * @param {import("./segment.js").Codec} [codec]
 */
export function segmentFile(folder, size, codec = "none") {
  const messages = ORDERS.map((order) => ({ key: Buffer.from(order.id), value: Buffer.from(JSON.stringify(order)) }));
  const path = join(folder, SEGMENT_NAME);
  mkdirSync(folder, { recursive: true });
  return { path, records: writeSegment(path, messages, codec, size) };
}

/** @type {(path: string, start: Buffer, repeated: Buffer, size: number) => string} */
function repeatInto(path, start, repeated, size) {
  writeFileSync(path, start);
  while (statSync(path).size < size) appendFileSync(path, repeated);
  return path;
}

/**
 * What `kcat -J` prints.
 * @type {(folder: string, size: number) => string}
 */
export function dumpFile(folder, size) {
  const lines = ORDERS.map((order, offset) => {
    const place = { topic: "orders", partition: 0, offset, tstype: "create", ts: 1_790_000_000_000 + offset };
    return `${JSON.stringify({ ...place, key: order.id, payload: JSON.stringify(order) })}\n`;
  });
  return repeatInto(join(folder, "orders.jsonl"), Buffer.of(), Buffer.from(lines.join("")), size);
}

/** @type {(folder: string, size: number) => Promise<string>} */
export async function avroFile(folder, size) {
  const syncMarker = Buffer.from("sixteen bytes!!!");
  const encoder = new avsc.streams.BlockEncoder(avsc.Type.forSchema(ORDER_SCHEMA), { syncMarker });
  ORDERS.forEach((order) => encoder.write(order));
  const whole = Buffer.concat(await encoder.end().toArray());
  const blocks = whole.indexOf(syncMarker) + syncMarker.length;
  return repeatInto(join(folder, "orders.avro"), whole.subarray(0, blocks), whole.subarray(blocks), size);
}
