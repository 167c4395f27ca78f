// Starts the tool as a whole page: the site, an iframe of it, and the single file.

import { mount } from "#app";
import { prepareApp } from "./app.js";
import { Host } from "./host.js";
import { Pool } from "./pool.js";

/**
 * The page accepts input as soon as it is drawn. Its queries wait for the engine.
 * @param {Promise<WebAssembly.Module>} page
 * @param {Promise<WebAssembly.Module>} engine
 * @param {string} [site] The address of dist/, unless this is the single file.
 */
export async function startPage(page, engine, site) {
  const root = /** @type {HTMLElement} */ (document.querySelector(".magicbyte"));
  const fragment = new URLSearchParams(location.hash.slice(1));
  const settings = {
    embedded: fragment.has("embed"),
    readOnly: fragment.has("readonly"),
    compact: fragment.has("compact"),
    start: fragment.get("share") ?? undefined,
    site,
    address: location.href.replace(/[?#].*/, ""),
  };
  root.style.colorScheme = fragment.get("theme") ?? "";
  // Following a share link from an open tab changes only the fragment.
  addEventListener("hashchange", () => location.hash.includes("share=") && location.reload());
  try {
    const pool = new Pool(engine);
    document.adoptedStyleSheets = [await prepareApp(page)];
    mount(root, new Host(pool, settings));
  } catch (error) {
    root.textContent = `magicbyte could not start. ${error}`;
    throw error;
  }
}
