// Gets the page's module ready, for a document or for shadow roots.

import init from "#app";

/**
 * @param {Promise<WebAssembly.Module>} page
 * @returns {Promise<CSSStyleSheet>} The styles to adopt wherever an instance is mounted.
 */
export async function prepareApp(page) {
  await init({ module_or_path: page });
  return new CSSStyleSheet().replace(STYLES);
}
