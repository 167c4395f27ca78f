// A static server on loopback, for `make run`, the tests and the benchmarks.

import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

/**
 * @param {string} folder
 * @param {{ port?: number, base?: string }} [options] By default any free port, and the root path.
 * @returns {Promise<{ url: string, requests: string[], close: () => void }>} `requests` lists each path asked for.
 */
export async function serve(folder, { port = 0, base = "/" } = {}) {
  /** @type {string[]} */
  const requests = [];
  const files = sirv(folder, { dev: true, etag: true });
  const server = createServer((request, response) => {
    const path = String(request.url);
    requests.push(path);
    if (!path.startsWith(base)) return response.writeHead(404).end();
    request.url = path.slice(base.length - 1);
    return files(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}${base}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  try {
    const { url } = await serve("dist", { port: Number(process.env.PORT ?? 8080) });
    console.log(`magicbyte is at ${url}`);
  } catch (error) {
    console.error(`${error}\nChoose another port with: make run PORT=8081`);
    process.exitCode = 1;
  }
}
