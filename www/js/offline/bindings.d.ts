// What scripts/bundle.js supplies to the service worker.

/** The files that index.html loads, relative to it. */
declare const SITE_ASSETS: string[];
/** A hash of index.html, which names all of them. */
declare const SITE_VERSION: string;
