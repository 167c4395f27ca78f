// Starts the tool as a whole page: the site and the single file.

import init, { mount } from "#app";
import { Host } from "./host.js";
import { Pool } from "./pool.js";

/**
 * The page accepts input as soon as it is drawn. Its queries wait for the engine.
 * @param {Promise<WebAssembly.Module>} page
 * @param {Promise<WebAssembly.Module>} engine
 */
export async function startPage(page, engine) {
  const root = /** @type {HTMLElement} */ (document.querySelector(".magicbyte"));
  try {
    const pool = new Pool(engine);
    await init({ module_or_path: page });
    mount(root, new Host(pool, {}));
  } catch (error) {
    root.textContent = `magicbyte could not start. ${error}`;
    throw error;
  }
}
