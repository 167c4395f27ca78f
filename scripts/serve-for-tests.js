import { serve } from "./serve.js";

/** Playwright's global set-up. Every test reaches dist/ under a sub-path, on a port that was free. */
export default async function serveForTests() {
  const { url, close } = await serve("dist", { base: "/tools/magicbyte/" });
  process.env.MAGICBYTE_URL = url;
  return close;
}
