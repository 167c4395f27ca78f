/**
 * Compiles a module while it downloads, whatever content type its server names.
 * @param {string | URL} url
 * @param {{ gzipped?: boolean }} [options]
 * @returns {Promise<WebAssembly.Module>}
 */
export async function compile(url, { gzipped = false } = {}) {
  const { ok, status, body } = await fetch(url);
  if (!ok) throw new Error(`${url} gave status ${status}.`);
  const bytes = gzipped ? body?.pipeThrough(new DecompressionStream("gzip")) : body;
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "content-type": "application/wasm" } }));
}
