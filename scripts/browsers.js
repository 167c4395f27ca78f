// Finds the browsers that the tests and benchmarks drive.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const BROWSERS = {
  chromium: ["chromium", "chromium-browser", "google-chrome", "Chromium", "Google Chrome"],
  firefox: ["firefox-esr", "firefox"],
  webkit: ["WebKitWebDriver"],
};
const MAC_FOLDERS = ["Chromium", "Google Chrome", "Firefox"].map((app) => `/Applications/${app}.app/Contents/MacOS`);

/**
 * The browser that $CHROMIUM, $FIREFOX or $WEBKIT names, or else the installed one.
 * @param {keyof typeof BROWSERS} browser
 * @returns {string | undefined}
 */
export function findBrowser(browser) {
  const folders = [...String(process.env.PATH).split(delimiter), ...MAC_FOLDERS];
  const candidates = BROWSERS[browser].flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[browser.toUpperCase()] ?? candidates.find(existsSync);
}

/** Playwright's launch options for the installed Chromium. */
export const chromiumOptions = { executablePath: findBrowser("chromium"), args: ["--disable-quic"] };

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  process.exitCode = findBrowser(/** @type {keyof typeof BROWSERS} */ (process.argv[2])) ? 0 : 1;
}
