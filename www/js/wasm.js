// Loads the page's two modules. They travel as xz, which is over a quarter smaller than gzip and which no host has
// to be set up for.

import { XzReadableStream } from "xz-decompress";
import { fromBase91 } from "./base91.js";

/** @param {string} url */
export async function fetchModule(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}.`);
  // Whole, because modules are unpacked one at a time, and the page must not wait for the engine's download.
  return compile(await response.blob());
}

/** @param {Parameters<typeof fromBase91>[0]} packed */
export async function unpackModule(packed) {
  return compile(new Blob([fromBase91(packed)]));
}

/**
 * @param {Blob} module
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(module) {
  const bytes = IS_XZ ? new XzReadableStream(module.stream()) : module;
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

/**
 * Text that scripts/bundle.js put inside a module, to be compressed and downloaded with it.
 * @param {WebAssembly.Module} module
 * @param {"styles" | "worker"} name
 */
export function textIn(module, name) {
  return new TextDecoder().decode(WebAssembly.Module.customSections(module, name)[0]);
}
