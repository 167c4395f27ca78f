// Trunk's last step: turns its modules and their glue, with www/, into the contents of dist/.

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
 * @param {{ format?: import("esbuild").Format, alias?: Record<string, string> }} [options]
 */
async function bundle(entry, constants = {}, { format = "iife", alias = {} } = {}) {
  const { outputFiles } = await build({
    entryPoints: [join("www", entry)],
    bundle: true,
    write: false,
    // Modules go through their users' own bundlers, which read their comments.
    minify: release && format !== "esm",
    format,
    alias: { "#app": app.glue, "#engine": engine.glue, "#app-bytes": app.gzipPath, "#engine-bytes": engine.gzipPath, ...alias },
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    loader: { ".svg": "dataurl", ".gzip": "binary" },
  });
  return outputFiles[0].text;
}

/** @param {string} body */
function html(body) {
  const icon = `<link rel="icon" href="data:image/svg+xml;base64,${readFileSync("www/icon.svg", "base64")}" />`;
  return readFileSync(join(stage, "index.html"), "utf8")
    .replace("<!-- scripts/bundle.js: head -->", () => icon)
    .replace("<!-- scripts/bundle.js: body -->", () => body);
}

/**
 * A module as Trunk left it, and gzipped. The ending is not `.gz`, which some servers would unpack on the way.
 * @param {string} folder
 * @param {string} name
 */
function takeModule(folder, name) {
  const [glue, gzipPath] = [join(stage, `${name}.js`), join(stage, `${name}.gzip`)];
  const wasm = readFileSync(join(folder, `${name}_bg.wasm`));
  const gzip = gzipSync(wasm, { level: release ? 9 : 1 });
  // Bundlers would look for the module at the glue's default address, which is never used.
  writeFileSync(glue, readFileSync(join(folder, `${name}.js`), "utf8").replace(/new URL\('\w+\.wasm', import\.meta\.url\)/, "undefined"));
  writeFileSync(gzipPath, gzip);
  return { glue, gzipPath, wasm, gzip };
}

const [app, engine] = [takeModule(stage, "app"), takeModule(stage, "engine")];
const smallEngine = release ? takeModule("target/small-engine", "small_engine") : engine;
const constants = {
  PAGE_WASM: addHashed("page.wasm.gzip", app.gzip),
  SMALL_ENGINE_WASM: addHashed("engine.wasm.gzip", smallEngine.gzip),
  FULL_ENGINE_WASM: addHashed("full-engine.wasm.gzip", engine.gzip),
  API_WASM: addHashed("api.wasm", engine.wasm),
  STYLES: await bundle("styles/main.css"),
  SMALL_WORKER: await bundle("js/worker.js", {}, { alias: { "#engine": smallEngine.glue } }),
  FULL_WORKER: await bundle("js/worker.js"),
};

async function addSite() {
  const script = addHashed("site.js", await bundle("js/site.js", constants));
  const page = html(`<script src="${script}"></script>`);
  dist.set("index.html", page);
  const site = {
    SITE_ASSETS: [script, constants.PAGE_WASM, constants.SMALL_ENGINE_WASM, constants.FULL_ENGINE_WASM],
    SITE_VERSION: shortHash(page),
  };
  dist.set("service-worker.js", await bundle("js/offline/service-worker.js", site));
}

async function addSingleFile() {
  const script = await bundle("js/single-file.js", constants);
  /** @type {Record<string, string>} What takes the place of the site's sources. */
  const sources = {
    "script-src 'self'": `script-src 'sha256-${sha256(script).toString("base64")}'`,
    "connect-src 'self'": "connect-src 'none'",
    "worker-src 'self'": "worker-src",
  };
  const page = html(`<script>${script}</script>`);
  dist.set("magicbyte.html", page.replace(/\w+-src 'self'/g, (directive) => sources[directive]));
}

async function addEmbed() {
  dist.set("embed.js", await bundle("js/embed/script.js"));
  dist.set("element.js", await bundle("js/embed/module.js", {}, { format: "esm" }));
  dist.set("embed-runtime.js", await bundle("js/embed/runtime.js", constants));
}

async function addApi() {
  dist.set("api.js", await bundle("js/api/index.js", constants, { format: "esm" }));
  dist.set("api.d.ts", readFileSync("www/js/api/types.d.ts"));
}

await Promise.all([addSite(), addSingleFile(), addEmbed(), addApi()]);

for (const name of readdirSync(stage)) rmSync(join(stage, name), { recursive: true });
for (const [name, content] of dist) writeFileSync(join(stage, name), content);
