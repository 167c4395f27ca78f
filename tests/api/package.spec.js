// The npm tarball, installed outside the checkout.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, field } from "../browser/support/helpers.js";
import { avroElement, test } from "../browser/support/homes.js";

test.describe.configure({ mode: "default" });

let project;
const run = (command, ...args) => execFileSync(command, args, { cwd: project, encoding: "utf8" });

test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), "magicbyte-"));
  writeFileSync(join(project, "package.json"), '{"type":"module"}');
  const tarball = run("npm", "pack", "--silent", resolve(".")).trim();
  run("npm", "install", "--silent", "--offline", "--no-audit", `./${tarball}`);
});

test.afterAll(() => rmSync(project, { recursive: true }));

test("the manual's JavaScript examples run", () => {
  const examples = [...readFileSync("docs/api.md", "utf8").matchAll(/^```js\n(.*?)^```/gms)];
  expect(examples.length).toBeGreaterThanOrEqual(4);
  for (const [, example] of examples) run("node", "--input-type=module", "--eval", example);
});

test("its types reach TypeScript", () => {
  const source = `import { decode, encode } from "magicbyte";
    const bytes: Uint8Array = await encode("a");
    const lines: string = await decode(bytes, { avroOmitNulls: true });
    // @ts-expect-error: there is no such level
    await decode(lines, { isolation: "dirty" });`;
  writeFileSync(join(project, "use.ts"), source);
  expect(run(resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "use.ts")).toBe("");
});

test("its element works as a module, and does nothing on a server", async ({ page, otherSite }) => {
  run("node", "--input-type=module", "--eval", 'import "magicbyte/element"');
  otherSite.copy(join(project, "node_modules/magicbyte/dist"));
  await page.goto(otherSite.publish(`<script type="module" src="element.js"></script>${avroElement()}`));
  await expect(field(page, "city")).toContainText("Berlin");
});
