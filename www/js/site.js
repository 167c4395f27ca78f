// The script of index.html.

import { startPage } from "./page.js";
import { compile } from "./wasm.js";

startPage(compile(PAGE_WASM), compile(ENGINE_WASM));

// Browsers offer no service worker over plain HTTP or with storage blocked. The site then needs its server.
if (window === top) navigator.serviceWorker?.register("service-worker.js").catch(console.warn);
