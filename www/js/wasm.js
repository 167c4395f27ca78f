// The two ways that a module arrives: as a file of the site, or inside a script.

/**
 * Compiles a module while it downloads, whatever content type its server names.
 * @param {string | URL} url
 */
export async function fetchModule(url) {
  const { ok, status, body } = await fetch(url);
  if (!ok) throw new Error(`${url} gave status ${status}.`);
  return compile(body);
}

/**
 * Compiles a module that is gzipped and in base64.
 * @param {string} packed
 */
export async function unpackModule(packed) {
  const characters = atob(packed);
  const bytes = new Uint8Array(characters.length).map((_, index) => characters.charCodeAt(index));
  return compile(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @param {ReadableStream | null} bytes */
function compile(bytes) {
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "content-type": "application/wasm" } }));
}
