// Trunk's last step: turns its three modules and their glue, with www/, into the contents of dist/.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { toBase91 } from "../www/js/base91.js";

const MODULES = ["app", "worker", "api"];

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
    // Modules go through their users' own bundlers, which read their comments.
    minify: release && format !== "esm",
    format,
    alias: Object.fromEntries(MODULES.map((name) => [`#${name}`, join(stage, `${name}.js`)])),
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    loader: { ".svg": "dataurl" },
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
 * Appends a custom section, which `textIn` of www/js/wasm.js reads.
 * @param {Buffer} module
 * @param {string} name
 * @param {string} text
 */
function withSection(module, name, text) {
  const content = Buffer.concat([Buffer.of(name.length), Buffer.from(name + text)]);
  const size = [0, 7, 14, 21].map((shift) => ((content.length >> shift) & 0x7f) | (shift < 21 ? 0x80 : 0));
  return Buffer.concat([module, Buffer.of(0, ...size), content]);
}

/** @param {Buffer} input */
function xz(input) {
  // A browser allocates the whole dictionary.
  const options = ["--check=crc32", "--lzma2=preset=9e,dict=4MiB,lc=4,pb=0"];
  return execFileSync("xz", options, { input, maxBuffer: input.length });
}

/**
 * Tidies a module's glue, and gives the module.
 * @param {string} name
 */
function takeModule(name) {
  const path = join(stage, `${name}.js`);
  // Bundlers would look for the module at the glue's default address, which is never used.
  const glue = readFileSync(path, "utf8").replace(/new URL\('\w+\.wasm', import\.meta\.url\)/, "undefined");
  // The names that the two share end in random digits, which do not compress. Numbers of the same length do.
  const hashes = [...new Set(glue.match(/(?<=__wbg_\w+_|__h)[0-9a-f]{16}\b/g))];
  /** @param {string} text */
  const numbered = (text) => hashes.reduce((rest, hash, index) => rest.replaceAll(hash, `${index}`.padStart(16, "0")), text);
  writeFileSync(path, numbered(glue));
  return Buffer.from(numbered(readFileSync(join(stage, `${name}_bg.wasm`), "latin1")), "latin1");
}

const [app, engine, api] = MODULES.map(takeModule);
const modules = [
  withSection(app, "styles", await bundle("styles/main.css")),
  withSection(engine, "worker", await bundle("js/worker.js")),
];
const [pageWasm, engineWasm] = release ? modules.map(xz) : modules;
const extension = release ? "wasm.xz" : "wasm";
const constants = {
  PAGE_WASM: addHashed(`page.${extension}`, pageWasm),
  ENGINE_WASM: addHashed(`engine.${extension}`, engineWasm),
  API_WASM: addHashed("api.wasm", api),
  IS_XZ: release,
  PACKED_PAGE: toBase91(pageWasm),
  PACKED_ENGINE: toBase91(engineWasm),
};

async function addSite() {
  const script = addHashed("site.js", await bundle("js/site.js", constants));
  const page = html(`<script src="${script}"></script>`);
  dist.set("index.html", page);
  const site = {
    SITE_ASSETS: [script, constants.PAGE_WASM, constants.ENGINE_WASM],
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
  dist.set("element.js", await bundle("js/embed/module.js", {}, "esm"));
  dist.set("embed-runtime.js", await bundle("js/embed/runtime.js", constants));
}

async function addApi() {
  dist.set("api.js", await bundle("js/api/index.js", constants, "esm"));
  dist.set("api.d.ts", readFileSync("www/js/api/types.d.ts"));
}

await Promise.all([addSite(), addSingleFile(), addEmbed(), addApi()]);

for (const name of readdirSync(stage)) rmSync(join(stage, name), { recursive: true });
for (const [name, content] of dist) writeFileSync(join(stage, name), content);
