// The script of index.html.

import { startPage } from "./page.js";
import { fetchModule } from "./wasm.js";

startPage(fetchModule(PAGE_WASM), fetchModule(ENGINE_WASM), new URL(".", location.href).href);

// Browsers offer no service worker over plain HTTP or with storage blocked. The site then needs its server.
if (window === top) navigator.serviceWorker?.register("service-worker.js").catch(console.warn);
