// From a keystroke in the paste box to the drawn result, for a 10 KB message with a schema of 50 files.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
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

/**
 * Runs in the page. Changes one digit, and times until the tree and the bytes have both changed and been laid out.
 * @param {number} digit
 * @returns {Promise<number>}
 */
function keystroke(digit) {
  const box = /** @type {HTMLTextAreaElement} */ (document.querySelector("textarea"));
  const root = /** @type {HTMLElement} */ (document.querySelector(".magicbyte"));
  box.focus();
  box.setSelectionRange(23, 24);
  return new Promise((resolve) => {
    const start = performance.now();
    document.execCommand("insertText", false, String(digit));
    const observer = new MutationObserver(() => {
      if (root.hasAttribute("data-busy") || !root.querySelector("[role=tree]")?.textContent?.includes(`"${digit} some`)) return;
      observer.disconnect();
      root.getBoundingClientRect();
      resolve(performance.now() - start);
    });
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  });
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
        const samples = [];
        for (const index of times(KEYSTROKES, Number)) {
          samples.push(await tab.page.evaluate(keystroke, 1 + (index % 9)));
          await tab.untilIdle();
        }
        printTable("A keystroke in the page", [{ "Message, bytes": message.length, "Median, ms": median(samples), "Slowest, ms": Math.max(...samples) }]);
      }),
    ),
  );
}
