// Keeps the site's own files, and nothing else, so that it opens without a network.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;

// Several copies of the site can share an origin, and so its caches.
const cachePrefix = `magicbyte ${scope} `;
const cacheName = cachePrefix + SITE_VERSION;
const assets = SITE_ASSETS.map((name) => new URL(name, scope).href);
const home = new URL("index.html", scope).href;
/** How long the server may take before the kept page is shown. */
const PATIENCE_MILLIS = 2000;

async function install() {
  const cache = await caches.open(cacheName);
  await cache.addAll([new Request(home, { cache: "no-cache" }), ...assets]);
  await worker.skipWaiting();
}

async function forgetOlderVersions() {
  const older = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
}

/**
 * The server's page comes first, so that a new version shows on the next visit.
 * @param {string} address
 */
async function openHome(address) {
  const kept = await caches.match(home, { cacheName });
  const signal = kept && AbortSignal.timeout(PATIENCE_MILLIS);
  const fresh = await fetchWhole(address, signal).catch(() => Response.error());
  if (fresh.type !== "error" && fresh.status < 500) return fresh;
  // A copy, because some servers redirect index.html, and a navigation refuses a redirected response.
  return kept ? new Response(kept.body, kept) : fresh;
}

/**
 * A server may also hang after its headers.
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
async function fetchWhole(address, signal) {
  const response = await fetch(address, { cache: "no-cache", redirect: "manual", signal });
  return response.type === "opaqueredirect" ? response : new Response(await response.blob(), response);
}

/**
 * An asset's name holds a hash of its content, so the kept copy is always right.
 * @param {Request} request
 */
async function openAsset(request) {
  return (await caches.match(request.url, { cacheName })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(forgetOlderVersions()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (address === scope || address === home) event.respondWith(openHome(address));
  else if (assets.includes(address)) event.respondWith(openAsset(event.request));
});
