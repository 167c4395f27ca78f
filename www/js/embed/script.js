// embed.js, for a script tag.

import { defineElement } from "./element.js";

// A tag with type="module" has no currentScript.
const tag = /** @type {HTMLScriptElement} */ (
  document.currentScript ?? document.querySelector('script[src*="embed.js"]')
);
defineElement(new URL("embed-runtime.js", tag.src), tag.nonce);
