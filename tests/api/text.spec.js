import { expect, test } from "@playwright/test";
import { seeded, times } from "../../bench/shapes.js";
import { textOf } from "../../www/js/api/text.js";

test("output is the same string however often it has accents", () => {
  const random = seeded();
  for (const oneIn of [1, 10, 1000, 1e9]) {
    const text = times(5000, () => "x".repeat(random(200)) + (random(oneIn) === 0 ? "\ufeffé大😀" : "")).join("\n");
    expect(textOf(Buffer.from(text)) === text, `one line in ${oneIn}`).toBe(true);
  }
});
