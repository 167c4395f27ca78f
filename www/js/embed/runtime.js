// embed-runtime.js: the page and the engine, loaded once for all the elements of a document.

import { mount, optionDefaults } from "#app";
import pageBytes from "#app-bytes";
import engineBytes from "#engine-bytes";
import { prepareApp } from "../app.js";
import { Host } from "../host.js";
import { Pool } from "../pool.js";
import { unpackModule } from "../wasm.js";

/** @returns {Promise<import("./element.js").Runtime>} */
async function load() {
  const page = unpackModule(pageBytes);
  const pool = new Pool({ module: unpackModule(engineBytes), script: FULL_WORKER });
  const styles = await prepareApp(page);

  /** @type {import("./element.js").Runtime["start"]} */
  const start = (shadow, root, settings) => {
    if (!shadow.adoptedStyleSheets.includes(styles)) shadow.adoptedStyleSheets.push(styles);
    const host = new Host(pool, settings);
    const instance = mount(root, host);
    return () => {
      instance.destroy();
      host.close();
    };
  };
  return { start, optionDefaults: JSON.parse(optionDefaults()) };
}

document.currentScript?.dispatchEvent(new CustomEvent("magicbyte", { detail: load() }));
