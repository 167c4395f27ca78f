// Fails if a release build in dist/ is over one of its three download budgets.

import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";

/** @param {RegExp} names */
function gzipped(names) {
  const files = readdirSync("dist").filter((name) => names.test(name));
  if (files.length === 0) throw new Error(`dist/ has no file like ${names}. Run make build.`);
  return files.reduce((sum, name) => sum + gzipSync(readFileSync(`dist/${name}`), { level: 9 }).length, 0);
}

const sizes = [
  { what: "gzipped, until a paste is decoded", bytes: gzipped(/^(index\.html$|site-|page-|engine-)/), budget: 1_600_000 },
  { what: "gzipped, fetched later", bytes: gzipped(/^(service-worker|full-engine-)/), budget: 2_500_000 },
  { what: "magicbyte.html", bytes: readFileSync("dist/magicbyte.html").length, budget: 5_000_000 },
];

for (const { what, bytes, budget } of sizes) {
  console.log(`${bytes <= budget ? "ok  " : "OVER"} ${bytes.toLocaleString("en")} of ${budget.toLocaleString("en")} bytes: ${what}`);
  if (bytes > budget) process.exitCode = 1;
}
