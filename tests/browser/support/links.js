// Reads a share link or file without the page.

import { inflateSync } from "node:zlib";

/** The JSON inside, followed by each binary file, key and value that it holds. */
export function unpacked(link) {
  const json = inflateSync(Buffer.from(String(link).replace(/^(.*share=)?\d\./, ""), "base64url")).toString();
  const binary = [...json.matchAll(/base64\\?":\\?"([\w+/=]+)/g)].map(([, digits]) => Buffer.from(digits, "base64").toString("latin1"));
  return [json, ...binary].join("\n");
}
