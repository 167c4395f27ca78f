// WebAssembly has less stack and 32-bit sizes, so the limits are tried in the page too.

import { gzipSync } from "node:zlib";
import { drop, expect, finding, open, test } from "./support/helpers.js";

const bytes = (...hex) => Buffer.from(hex.join("").replaceAll(" ", ""), "hex");
const avro = (schema, hex) => ({ "s.avsc": JSON.stringify(schema), "value.bin": bytes("0000000001", hex) });
const value = (content) => ({ "value.bin": content });

/** 2^62 as a zigzag varint. */
const HUGE = "80808080808080808001";
const JAVA_ARRAY = `aced0005 7572 0013${Buffer.from("[Ljava.lang.Object;").toString("hex")} 0000000000000000 020000 7870`;
const ANOTHER_ARRAY = "75 71007e0000";
const doubling = Array.from({ length: 58 }, (_, index) => {
  const earlier = `71007e00${(index + 2).toString(16).padStart(2, "0")}`;
  return `${ANOTHER_ARRAY} 00000002 ${earlier} ${earlier}`;
});
const entities = Array.from({ length: 30 }, (_, level) => `<!ENTITY e${level + 1} "&e${level};&e${level};">`);
const nestedArrays = (depth) => (depth ? { type: "array", items: nestedArrays(depth - 1) } : "string");

const INPUTS = {
  "a length of 2^62": () => [avro("string", HUGE), "the length says", "decode-failed"],
  "2^62 nulls": () => [avro({ type: "array", items: "null" }, HUGE), "limit"],
  "a recursive schema": () => [avro({ type: "record", name: "R", fields: [{ name: "r", type: "R" }] }, "00"), "500 deep"],
  "a false length 495 levels deep": () => [avro(nestedArrays(495), `${"02".repeat(495)}${HUGE}`), "the length says", "decode-failed"],
  "a nested schema": () => [avro(nestedArrays(501), "00"), "500 deep", "schema-invalid"],
  "nested JSON": () => [value('{"a":'.repeat(5000)), "500 deep"],
  "nested XML": () => [value(`<?xml version="1.0"?>${"<a>".repeat(5000)}`), "500 deep"],
  "nested CBOR": () => [value(bytes("d9d9f7", "81".repeat(5000))), "500 deep"],
  "nested Java arrays": () => [value(bytes(JAVA_ARRAY, "00000001", `${ANOTHER_ARRAY} 00000001`.repeat(5000))), "500 deep"],
  "Java back-references": () => [value(bytes(JAVA_ARRAY, "0000003b 74000161", ...doubling)), "16 MiB"],
  "XML entities": () => [value(`<!DOCTYPE a [<!ENTITY e0 "x">${entities.join("")}]><a>&e30;</a>`), "never expanded"],
  "a decompression bomb": () => [value(gzipSync(Buffer.alloc(200 << 20))), "128 MiB"],
  "a hex dump's huge offset": () => [value(`00000000  ${"00 ".repeat(16)}\n*\nffffffffffff0\n`), "128 MiB"],
};

for (const [name, make] of Object.entries(INPUTS)) {
  test(`the page refuses ${name} by name`, async ({ page }) => {
    const [files, words, code = "limit-exceeded"] = make();
    await open(page);
    await drop(page, files);
    await expect(finding(page, code).first()).toContainText(words);
  });
}
