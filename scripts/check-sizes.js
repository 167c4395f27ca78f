// Fails if a release build in dist/ is over one of its three download budgets.

import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";

/** @param {RegExp} names */
function gzipped(names) {
  const files = readdirSync("dist").filter((name) => names.test(name));
  if (files.length === 0) throw new Error(`dist/ has no file like ${names}. Run make build.`);
  return files.reduce((sum, name) => sum + gzipSync(readFileSync(`dist/${name}`), { level: 9 }).length, 0);
}

const page = gzipped(/^index\.html$/) + gzipped(/^site-/) + gzipped(/^page-/);
const sizes = [
  { what: "gzipped, before the page accepts a paste", bytes: page, budget: 250_000 },
  { what: "gzipped, in all", bytes: page + gzipped(/^engine-/) + gzipped(/^service-worker/), budget: 1_000_000 },
  { what: "magicbyte.html", bytes: readFileSync("dist/magicbyte.html").length, budget: 1_600_000 },
];

for (const { what, bytes, budget } of sizes) {
  console.log(`${bytes <= budget ? "ok  " : "OVER"} ${bytes.toLocaleString("en")} of ${budget.toLocaleString("en")} bytes: ${what}`);
  if (bytes > budget) process.exitCode = 1;
}
