// The script of index.html.

import { startPage } from "./page.js";
import { fetchModule } from "./wasm.js";

const page = fetchModule(PAGE_WASM);
const small = { module: fetchModule(SMALL_ENGINE_WASM), script: SMALL_WORKER };
const loadFull = () => ({ module: fetchModule(FULL_ENGINE_WASM), script: FULL_WORKER });
startPage(page, [small, loadFull], new URL(".", location.href).href);

// It fetches the full engine for offline use, which must not slow the first result.
// Browsers offer no service worker over plain HTTP or with storage blocked. The site then needs its server.
if (window === top) small.module.then(() => navigator.serviceWorker?.register("service-worker.js")).catch(console.warn);
