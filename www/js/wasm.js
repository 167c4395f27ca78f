// Compiles the page's modules as they arrive. They travel gzipped, so that no host has to be set up to compress them.

/** @param {string} url */
export async function fetchModule(url) {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} gave status ${response.status}.`);
  return compile(response.body);
}

/** @param {Uint8Array<ArrayBuffer>} gzipped */
export async function unpackModule(gzipped) {
  return compile(/** @type {ReadableStream} */ (new Response(gzipped).body));
}

/** @param {ReadableStream} gzipped */
function compile(gzipped) {
  const bytes = gzipped.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "Content-Type": "application/wasm" } }));
}
