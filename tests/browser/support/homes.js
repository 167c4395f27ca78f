// What the tests of the single file, share links and embeds have in common.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { serve } from "../../../scripts/serve.js";
import { test as base } from "./helpers.js";

const example = (name) => readFileSync(`www/examples/${name}`, "utf8").trim();
export const AVRO = { hex: example("avro.txt"), id: 9002, schema: example("parcel.avsc") };
export const PROTOBUF = { hex: example("unknown-field.txt"), id: 9003, schema: example("order.proto") };
/** Its schema has the id 7, and its first record the carrier "search-999". */
export const ZSTD_SEGMENT = {
  path: resolve("tests/cases/logs/python-zstd/00000000000000000000.log"),
  schema: readFileSync("tests/cases/logs/python-zstd/schema.avsc", "utf8"),
};
export const SINGLE_FILE = pathToFileURL("dist/magicbyte.html").href;

/** An element that shows the Avro example. */
export function avroElement(attributes = "") {
  return `<magic-byte ${attributes}>
    <pre slot="input">${AVRO.hex}</pre>
    <pre slot="schema" data-id="${AVRO.id}">${AVRO.schema}</pre>
  </magic-byte>`;
}

export const test = base.extend({
  /** A second origin on loopback. `publish` gives it a page, and `copy` a folder. */
  otherSite: async ({ baseURL }, use, testInfo) => {
    const folder = testInfo.outputPath("site");
    mkdirSync(folder, { recursive: true });
    const server = await serve(folder);
    await use({
      ...server,
      folder,
      embedScript: `<script src="${baseURL}embed.js"></script>`,
      copy: (source) => cpSync(source, folder, { recursive: true }),
      publish(body, head = "") {
        const start = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Docs</title><link rel="icon" href="data:,">`;
        writeFileSync(`${folder}/index.html`, `${start}${head}<body><main><h1>Docs</h1>${body}</main>`);
        return server.url;
      },
    });
    server.close();
  },
});
