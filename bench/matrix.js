// Every format, codec and input form, small and large, through the API, the command line and the page.

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { MIB, withFolder } from "./log-files.js";
import { withChromium } from "./tab.js";
import { printTable, timeInTurns } from "./report.js";
import { COMPRESSED, FORMATS, FORMS } from "./workloads.js";

/** @import { Workload } from "./workloads.js" */
/** @import { InTab } from "./tab.js" */

const LARGE = 8 * MIB;
const FEW = { rounds: 3, warmUps: 1 };

/**
 * Decodes through api.js, and gives the number of bytes written.
 * @param {Pick<Workload, "file" | "schema">} workload
 * @param {Buffer} bytes
 * @param {import("../www/js/api/types.js").DecodeOptions} options
 */
export async function throughApi({ file, schema }, bytes, options) {
  /** @type {typeof import("../www/js/api/types.js")} */
  const { decodeTo } = await import(pathToFileURL("dist/api.js").href);
  let written = 0;
  const schemas = schema ? [{ text: schema }] : [];
  await decodeTo((chunk) => (written += chunk.length), { name: file, bytes }, { schemas, onFinding() {}, ...options });
  return written;
}

/** @type {Buffer | undefined} */
let avroSegment;

/**
 * How many times longer a byte of output takes than a byte of Avro's JSON. The two take turns.
 * @type {typeof throughApi}
 */
async function againstAvro(workload, bytes, options) {
  const avro = (avroSegment ??= FORMATS[0].make(LARGE));
  const works = [() => throughApi(workload, bytes, options), () => throughApi(FORMATS[0], avro, {})];
  const [time, avroTime] = await timeInTurns(works, { rounds: 5, warmUps: 0 });
  return time / (await works[0]()) / (avroTime / (await works[1]()));
}

/**
 * Milliseconds through each interface. The page's are until the first record is shown and all have been searched.
 * @param {Workload} workload
 * @param {number} size
 * @param {InTab} inTab
 * @param {string} folder
 */
async function measure(workload, size, inTab, folder) {
  const { file, schema, format, isNamed } = workload;
  const [bytes, path, schemaPath] = [workload.make(size), join(folder, file), join(folder, schema?.startsWith("{") ? "a.avsc" : "a.proto")];
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  writeFileSync(schemaPath, schema ?? "");
  const value = isNamed ? format : undefined;
  const args = [path, ...(schema ? ["--schema", schemaPath] : []), ...(value ? ["--value", value] : [])];
  const [api, command] = await timeInTurns(
    [() => throughApi(workload, bytes, { value }), () => spawnSync("target/release/magicbyte", args, { stdio: "ignore" })],
    FEW,
  );
  const page = await inTab(async (tab) => {
    if (schema) await tab.pick(schemaPath).then(() => tab.untilIdle());
    const opened = await tab.pick(file.includes("/") ? dirname(path) : path).then(() => tab.untilIdle());
    if (value) await tab.choose("Value format", value);
    return opened + ((await tab.page.$("[aria-label=Find]")) ? await tab.type("no such text").then(() => tab.untilIdle()) : 0);
  });
  return { api, command, page, written: await throughApi(workload, bytes, { value }) };
}

/**
 * @param {string} title
 * @param {Workload[]} workloads
 */
function table(title, workloads) {
  return withFolder((folder) =>
    withChromium(async (inTab) => {
      // The first run gives the engine time to be optimised.
      await measure(FORMATS[0], LARGE, inTab, folder);
      const rows = [];
      for (const workload of workloads) {
        const [small, large] = [await measure(workload, 1, inTab, folder), await measure(workload, LARGE, inTab, folder)];
        /** @param {number} milliseconds */
        const rate = (milliseconds) => large.written / 1000 / milliseconds;
        rows.push({
          Input: workload.name,
          "Small: API, ms": small.api,
          "command, ms": small.command,
          "page, ms": small.page,
          "Large: API, MB/s": rate(large.api),
          "command, MB/s": rate(large.command),
          "page, MB/s": rate(large.page),
          "API, times Avro's time": await againstAvro(workload, workload.make(LARGE), { value: workload.isNamed ? workload.format : undefined }),
        });
      }
      printTable(`${title}: one record, and ${LARGE / MIB} MiB in MB of JSON a second`, rows);
    }),
  );
}

export const benchFormats = () => table("Formats", FORMATS);
export const benchForms = () => table("Codecs and input forms", [...COMPRESSED, ...FORMS]);

export async function benchDetection() {
  const rows = [];
  for (const workload of FORMATS.filter(({ isNamed }) => !isNamed)) {
    const bytes = workload.make(LARGE);
    const [detected, named] = await timeInTurns([{}, { value: workload.format }].map((it) => () => throughApi(workload, bytes, it)));
    rows.push({ Format: workload.name, "Detected, ms": detected, "Named, ms": named, "Longer by, %": (100 * (detected / named - 1)).toFixed(0) });
  }
  printTable("Detection on a uniform topic, through the API", rows);
}

export async function benchExports() {
  const bytes = FORMATS[0].make(LARGE);
  const rows = [];
  for (const output of /** @type {const} */ (["jsonl", "csv"])) {
    const run = () => throughApi(FORMATS[0], bytes, { output });
    const slower = await againstAvro(FORMATS[0], bytes, { output });
    rows.push({ Export: output, "MB/s": (await run()) / 1000 / (await timeInTurns([run], FEW))[0], "times Avro's time": slower });
  }
  printTable("Exports of Avro records, through the API", rows);
}
