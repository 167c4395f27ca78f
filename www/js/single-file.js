// The script of magicbyte.html, whose two modules are gzipped data: URLs further up in the file.

import { startPage } from "./page.js";
import { compile } from "./wasm.js";

/** @param {string} id */
const inlined = (id) => compile(String(document.getElementById(id)?.textContent), { gzipped: true });

startPage(inlined("page-wasm"), inlined("engine-wasm"));
