// Archives, and folders of very many files.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { segment } from "../../bench/segment.js";
import { expect, open, pickFiles, settled, test } from "./support/helpers.js";

const tally = (page) => page.locator(".records-progress [role=status]");

test("one archive gives both a partition and its schemas", async ({ page }, { outputDir }) => {
  const folder = join(outputDir, "copy");
  cpSync("tests/fixtures/kafka/logs/transactions-0", join(folder, "transactions-0"), { recursive: true });
  cpSync("www/examples/parcel.avsc", join(folder, "parcel.avsc"));
  execFileSync("tar", ["-czf", "copy.tar.gz", "copy"], { cwd: outputDir });
  await open(page);
  await pickFiles(page, [join(outputDir, "copy.tar.gz")]);
  const consumed = JSON.parse(readFileSync("tests/fixtures/kafka/consumed/transactions-0.read_committed.json"));
  await expect(tally(page)).toHaveText(`${consumed.length} records`);
  await expect(page.locator(".top").getByRole("button", { name: "Schemas" })).toContainText("1");
});

test("a thousand files show progress until their rows do", async ({ page }, { outputDir }) => {
  const bytes = segment([{ value: Buffer.from("a parcel") }]);
  for (let partition = 0; partition < 600; partition++) {
    const folder = join(outputDir, "broker", `parcels-${partition}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "00000000000000000000.log"), bytes);
    writeFileSync(join(folder, "00000000000000000000.index"), "");
  }
  await open(page);
  const progress = expect(page.getByText("Opening 1,200 files")).toBeVisible();
  await page.getByLabel("Folder", { exact: true }).setInputFiles(join(outputDir, "broker"));
  await progress;
  await settled(page);
  await expect(tally(page)).toHaveText("600 records");
  await expect(page.getByText("Opening 1,200 files")).toBeHidden();
});
