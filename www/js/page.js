// Starts the tool as a whole page: the site, an iframe of it, and the single file.

import { mount } from "#app";
import { prepareApp } from "./app.js";
import { Host } from "./host.js";
import { Pool } from "./pool.js";

/**
 * Following a share link from an open tab changes only the fragment. The page opens it in place, so that it can be
 * undone. An iframe's link also says how the page looks, which takes a fresh start.
 * @param {Host} host
 */
function followLink(host) {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const code = fragment.get("share");
  if (code === null) return;
  if (host.embedded || fragment.size > 1) location.reload();
  else host.onLink(code);
}

/**
 * The page accepts input as soon as it is drawn. Its queries wait for the engine.
 * @param {Promise<WebAssembly.Module>} page
 * @param {ConstructorParameters<typeof Pool>} engines
 * @param {string} [site] The address of dist/, unless this is the single file.
 */
export async function startPage(page, engines, site) {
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
  try {
    const host = new Host(new Pool(...engines), settings);
    document.adoptedStyleSheets = [await prepareApp(page)];
    mount(root, host);
    addEventListener("hashchange", () => followLink(host));
  } catch (error) {
    root.textContent = `magicbyte could not start. ${error}`;
    throw error;
  }
}
