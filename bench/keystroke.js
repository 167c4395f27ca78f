// From a keystroke in the paste box to the painted result, for a 10 KB message with a schema of 50 files.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { withFolder } from "./log-files.js";
import { withChromium } from "./tab.js";
import { median, printTable } from "./report.js";
import { times } from "./shapes.js";

const PARTS = 49;
const KEYSTROKES = 41;

/** @param {number} value */
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, value >> 7]);
/** @type {(number: number, body: number[]) => number[]} */
const delimited = (number, body) => [...varint((number << 3) | 2), ...varint(body.length), ...body];

/** @param {string} folder */
function writeSchemas(folder) {
  const fields = times(10, (index) => `string f${index} = ${index + 1};`).join(" ");
  times(PARTS, (index) => writeFileSync(join(folder, `part${index}.proto`), `syntax = "proto3"; message Part${index} { ${fields} }`));
  const imports = times(PARTS, (index) => `import "part${index}.proto";`).join(" ");
  const parts = times(PARTS, (index) => `Part${index} part${index} = ${index + 1};`).join(" ");
  writeFileSync(join(folder, "all.proto"), `syntax = "proto3"; ${imports} message All { ${parts} }`);
}

/** @typedef {{ drawn: number, painted: number }} Sample In milliseconds since the browser took the key. */

/**
 * Runs in the page. Selects one digit, and keeps in `sample` the times of the key that replaces it.
 * @param {number} digit
 */
function awaitKey(digit) {
  const box = /** @type {HTMLTextAreaElement} */ (document.querySelector("textarea"));
  const root = /** @type {HTMLElement} */ (document.querySelector(".magicbyte"));
  box.setSelectionRange(23, 24);
  let start = 0;
  box.addEventListener("keydown", (event) => (start = event.timeStamp), { once: true });
  const isShown = () =>
    root.querySelector("[role=tree]")?.textContent?.includes(`"${digit} some`) &&
    root.querySelector('.hex-bytes [data-at="11"]')?.textContent === `3${digit}`;
  const sample = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!isShown()) return;
      observer.disconnect();
      const drawn = performance.now() - start;
      // A message sent from an animation frame arrives once that frame has been laid out and painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve({ drawn, painted: performance.now() - start });
      requestAnimationFrame(() => port2.postMessage(null));
    });
    observer.observe(root, { subtree: true, childList: true, characterData: true });
  });
  Object.assign(window, { sample });
}

export function benchKeystroke() {
  const part = times(10, (index) => delimited(index + 1, [...Buffer.from("0 some field's text")])).flat();
  const message = Buffer.from([0, 0, 0, 0, 7, 0, ...times(PARTS, (index) => delimited(index + 1, part)).flat()]);
  return withFolder((folder) =>
    withChromium((inTab) =>
      inTab(async (tab) => {
        writeSchemas(folder);
        await tab.pick(folder).then(() => tab.untilIdle());
        await tab.page.focus("textarea");
        await tab.page.keyboard.sendCharacter(message.toString("hex")).then(() => tab.untilIdle());
        /** @type {Sample[]} */
        const samples = [];
        for (const index of times(KEYSTROKES, Number)) {
          const digit = 1 + (index % 9);
          await tab.page.evaluate(awaitKey, digit);
          // Keys come at a typist's pace, and at every phase of the display's frames.
          await setTimeout(120 + (index % 17));
          await tab.page.keyboard.type(String(digit));
          samples.push(/** @type {Sample} */ (await tab.page.evaluate("sample")));
        }
        /** @type {(until: string, values: number[]) => Record<string, string | number>} */
        const row = (until, values) => ({ Until: until, "Median, ms": median(values), "Slowest, ms": Math.max(...values) });
        printTable(`A keystroke in a message of ${message.length} bytes`, [
          row("the tree and the bytes have changed", samples.map((sample) => sample.drawn)),
          row("they are painted", samples.map((sample) => sample.painted)),
        ]);
      }),
    ),
  );
}
