// Playwright's own `test`: here the browser is meant to report breaches of the policy.

import { expect, test } from "@playwright/test";
import { serve } from "../../scripts/serve.js";
import { pasteBox } from "./support/helpers.js";
import { SINGLE_FILE } from "./support/homes.js";

const WAYS = ["beacon", "fetch", "font", "form", "frame", "image", "script", "socket", "style", "worker"];

/** Runs in the page, and asks for `origin` in every way that a page can without leaving. */
async function reachFor(origin) {
  const ended = (target) => new Promise((resolve) => (target.onload = target.onerror = target.onmessage = resolve));
  const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
  const script = `fetch("${origin}worker").catch(() => {}).then(() => postMessage(0))`;
  const ways = [
    () => navigator.sendBeacon(`${origin}beacon`),
    () => fetch(`${origin}fetch`),
    () => new FontFace("far", `url(${origin}font)`).load(),
    () => add("iframe", { name: "reply" }) && add("form", { action: `${origin}form`, target: "reply" }).submit(),
    () => ended(add("iframe", { src: `${origin}frame` })),
    () => ended(add("img", { src: `${origin}image` })),
    () => ended(add("script", { src: `${origin}script` })),
    () => ended(new WebSocket(`${origin.replace("http", "ws")}socket`)),
    () => ended(add("link", { rel: "stylesheet", href: `${origin}style` })),
    () => ended(new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })))),
  ];
  await Promise.allSettled(ways.map(async (way) => way()));
}

for (const [home, url] of [["the site", "./"], ["the single file", SINGLE_FILE]]) {
  test(`${home} cannot reach a second origin, which a page without its policy can`, async ({ page, context }) => {
    const [forbidden, allowed] = [await serve("tests/browser"), await serve("tests/browser")];
    await page.goto(url);
    await pasteBox(page).waitFor();
    await page.evaluate(reachFor, forbidden.url);

    const control = await context.newPage();
    await control.goto("api.js");
    await control.evaluate(reachFor, allowed.url);
    await expect.poll(() => WAYS.filter((way) => allowed.requests.some((path) => path.includes(way)))).toEqual(WAYS);
    expect(forbidden.requests).toEqual([]);
    forbidden.close();
    allowed.close();
  });
}
