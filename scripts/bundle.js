// Trunk's last step: turns its two modules and their glue, with www/, into the contents of dist/.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const stage = String(process.env.TRUNK_STAGING_DIR);
const release = process.env.TRUNK_PROFILE === "release";

/** @typedef {string | Buffer} Content */
/** @type {Map<string, Content>} */
const dist = new Map();

/** @param {Content} content */
const sha256 = (content) => createHash("sha256").update(content).digest();

/** @param {Content} content */
const shortHash = (content) => sha256(content).toString("hex", 0, 6);

/**
 * Adds a file under a name that changes with its content, so that no cache can mix two versions.
 * @param {string} name
 * @param {Content} content
 */
function addHashed(name, content) {
  const hashed = name.replace(".", `-${shortHash(content)}.`);
  dist.set(hashed, content);
  return `./${hashed}`;
}

/**
 * @param {string} entry A file under www/.
 * @param {Record<string, unknown>} [constants] Those that bindings.d.ts declares.
 * @param {import("esbuild").Format} [format]
 */
async function bundle(entry, constants = {}, format = "iife") {
  const { outputFiles } = await build({
    entryPoints: [join("www", entry)],
    bundle: true,
    write: false,
    minify: release,
    format,
    alias: { "#app": join(stage, "app.js"), "#worker": join(stage, "worker.js") },
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    external: ["node:*"],
    loader: { ".svg": "dataurl" },
    // The glue's default address for its module, which we never use.
    logOverride: { "empty-import-meta": "silent" },
  });
  return outputFiles[0].text;
}

/**
 * @param {string} head
 * @param {string} body
 */
function html(head, body) {
  const icon = `<link rel="icon" href="data:image/svg+xml;base64,${readFileSync("www/icon.svg", "base64")}" />`;
  return readFileSync(join(stage, "index.html"), "utf8")
    .replace("<!-- scripts/bundle.js: head -->", () => icon + head)
    .replace("<!-- scripts/bundle.js: body -->", () => body);
}

const pageWasm = readFileSync(join(stage, "app_bg.wasm"));
const engineWasm = readFileSync(join(stage, "worker_bg.wasm"));
const styles = await bundle("styles/main.css");
const constants = {
  PAGE_WASM: addHashed("page.wasm", pageWasm),
  ENGINE_WASM: addHashed("engine.wasm", engineWasm),
  WORKER_SCRIPT: await bundle("js/worker.js"),
  STYLES: styles,
};

async function addSite() {
  const stylesheet = addHashed("site.css", styles);
  const script = addHashed("site.js", await bundle("js/site.js", constants));
  const page = html(`<link rel="stylesheet" href="${stylesheet}" />`, `<script src="${script}"></script>`);
  dist.set("index.html", page);
  const site = {
    SITE_ASSETS: [stylesheet, script, constants.PAGE_WASM, constants.ENGINE_WASM],
    SITE_VERSION: shortHash(page),
  };
  dist.set("service-worker.js", await bundle("js/offline/service-worker.js", site));
}

async function addSingleFile() {
  const script = await bundle("js/single-file.js", constants);
  /** @type {(id: string, wasm: Buffer) => string} */
  const inline = (id, wasm) => {
    const packed = gzipSync(wasm, { level: release ? 9 : 1 }).toString("base64");
    return `<script type="text/plain" id="${id}">data:;base64,${packed}</script>`;
  };
  const body = `${inline("page-wasm", pageWasm)}${inline("engine-wasm", engineWasm)}<script>${script}</script>`;
  /** @type {Record<string, string>} What takes the place of 'self' in the site's policy. */
  const sources = {
    "script-src": ` 'sha256-${sha256(script).toString("base64")}'`,
    "style-src": ` 'sha256-${sha256(styles).toString("base64")}'`,
    "connect-src": " data:",
    "worker-src": "",
  };
  const page = html(`<style>${styles}</style>`, body);
  dist.set("magicbyte.html", page.replace(/(\w+-src) 'self'/g, (_, directive) => directive + sources[directive]));
}

await Promise.all([addSite(), addSingleFile()]);

for (const name of readdirSync(stage)) rmSync(join(stage, name), { recursive: true });
for (const [name, content] of dist) writeFileSync(join(stage, name), content);
