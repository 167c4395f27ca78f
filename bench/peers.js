// Runs the race against avsc and protobufjs in Chromium, and again in Node, where the peers have native buffers.

import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { build } from "esbuild";
import { chromiumOptions } from "../scripts/browsers.js";
import { serve } from "../scripts/serve.js";
import { race } from "./race.js";
import { printTable } from "./report.js";

/** avsc's browser build expects the stand-ins for Node's modules that browserify would give it. */
async function bundle() {
  const { outputFiles } = await build({
    entryPoints: ["bench/race.js"],
    bundle: true,
    write: false,
    globalName: "bench",
    alias: { avsc: "avsc/etc/browser/avsc-types.js" },
    banner: { js: "var process = { env: {} };" },
    logLevel: "error",
  });
  return outputFiles[0].text;
}

export async function benchPeers() {
  const [server, browser] = await Promise.all([serve("dist"), chromium.launch(chromiumOptions)]);
  try {
    // A page of the same origin without the site's Content-Security-Policy, as both peers compile code at run time.
    const page = await browser.newPage();
    await page.route(`${server.url}blank`, (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.goto(`${server.url}blank`);
    await page.addScriptTag({ content: await bundle() });
    printTable(`Against peers, in Chromium ${browser.version()}`, await page.evaluate(`bench.race("${server.url}api.js")`));
  } finally {
    await browser.close();
    server.close();
  }
  printTable(`Against peers, in Node ${process.versions.node}`, await race(pathToFileURL("dist/api.js").href));
}
