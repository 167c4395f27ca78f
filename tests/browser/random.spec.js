// Random actions in two tabs. Undo must restore everything, and the storage must hold what each page says.

import { addSchema, choose, closeDialog, drop, enter, expect, open, openDialog, settled, test } from "./support/helpers.js";
import { forgetEverything, keepAs, press, schemaWith, stored } from "./support/keeping.js";

const SEEDS = process.env.MAGICBYTE_SEEDS?.split(",").map(Number) ?? [1, 2];
const ROUNDS = 10;
const SWITCHES = { avro_short_names: "Short branch names", avro_plain_unions: "Plain unions" };

/** Park and Miller's generator. The function gives a whole number below its argument. */
function seeded(seed) {
  let state = seed * 7919;
  return (bound) => (state = (state * 48271) % 2147483647) % bound;
}

/** All that a tab says, on its main screen and in its dialogs. */
async function read(page) {
  await page.bringToFront();
  await settled(page);
  return page.evaluate(async () => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((element) => element.textContent);
    const inDialog = async (title, look) => {
      const frames = async () => {
        do await new Promise(requestAnimationFrame);
        while (document.querySelector("[data-busy]"));
      };
      document.querySelector(`[title=${title}]`).click();
      await frames().then(frames);
      const seen = look();
      document.querySelector("dialog").close();
      while (document.querySelector("dialog")) await frames();
      return seen;
    };
    return {
      input: [...all("[data-undo] :is(textarea, input)").map((it) => `${it.ariaLabel}: ${it.value}`), ...texts(".chip")],
      format: texts("[aria-label^='Value format'], .toolbar .menu > button").at(-1),
      set: texts(".set-name")[0],
      count: Number(texts("[title=Schemas] .badge")[0] ?? 0),
      schemas: await inDialog("Schemas", () => texts(".schema-row strong").sort()),
      ...(await inDialog("Options", () => ({
        switches: texts("dialog .check:has(:checked)").join(),
        remembered: texts(".divided [role=status]")[0],
      }))),
    };
  });
}

/** The ids in a stored set, which is a postcard list of an optional id, a name and bytes. */
function idsIn(text) {
  let at = "1:".length;
  const number = () => {
    const byte = text.charCodeAt(at++);
    return byte < 128 ? byte : byte - 128 + 128 * number();
  };
  const string = (length = number()) => text.slice(at, (at += length));
  return Array.from({ length: number() }, () => [number() && string(), string(), string()][0]);
}

async function expectStorageAsSaid(page) {
  let said;
  // The other tab's change may still be on its way.
  await expect(async () => {
    said = await read(page);
    const storage = await stored(page);
    const settings = JSON.parse(storage["magicbyte.settings"]?.slice(2) ?? "{}");
    for (const [name, label] of Object.entries(SWITCHES)) expect(said.switches.includes(label), name).toBe(settings[name] ?? false);
    const sets = Object.keys(storage).filter((key) => key.startsWith("magicbyte.schemas."));
    expect(said.remembered).toMatch(new RegExp(`of ${settings.topics?.length ?? 0} topics?, and ${sets.length} schema set`));
    expect(JSON.stringify(storage)).not.toContain("payload");
    if (!said.set) return;
    const labels = idsIn(storage[`magicbyte.schemas.${said.set}`]).map((id) => `schema ${id}`);
    expect(labels).toHaveLength(said.count);
    expect(labels).toEqual(expect.arrayContaining(said.schemas));
  }).toPass({ timeout: 10_000 });
  return said;
}

async function inSchemas(page, action) {
  await openDialog(page, "Schemas");
  await action();
  await closeDialog(page);
}

/** What can be done now, each as one step of the history. `number` has not been used before. */
function actionsFor(page, said, sets, number) {
  const has = (label) => said.input.some((line) => line.startsWith(label));
  const isText = said.input.some((line) => /: .*payload/.test(line));
  const otherSet = sets.find((name) => name !== said.set);
  const toggle = async () => {
    await (await openDialog(page, "Options")).getByLabel(Object.values(SWITCHES)[number % 2]).click();
    await closeDialog(page);
  };
  const record = JSON.stringify({ topic: `topic-${number}`, partition: 0, offset: 1, key: "k", payload: `payload ${number}` });
  const actions = {
    paste: () => enter(page, `payload ${number}`),
    "paste a record": !has("Key") && (() => enter(page, record)),
    "drop a file": () => drop(page, { [`file-${number}.json`]: `{"payload":${number}}` }),
    clear: isText && (() => press(page, "Clear")),
    "add a key": !has("Key") && (() => press(page, "Add Key")),
    "type a key": has("Key") && (() => page.locator(".extra-field textarea").fill(`key-${number}`)),
    "choose a format": isText && said.format?.includes("auto") && (() => choose(page, "Value format", "base64")),
    toggle,
    "add a schema": () => addSchema(page, schemaWith(`field${number}`), number),
    "add another": () => addSchema(page, schemaWith(`field${number}`), number),
    "remove a schema": said.count > 0 && (() => inSchemas(page, () => press(page, "Remove"))),
    "remove all": said.count > 1 && (() => inSchemas(page, () => press(page, "Remove all"))),
    "keep a set": !said.set && said.count > 0 && (() => keepAs(page, `set-${number}`)),
    "change the set": otherSet && (() => inSchemas(page, () => choose(page, "Set:", otherSet))),
    "start a set": said.set && (() => inSchemas(page, () => choose(page, "Set:", "Start a new set"))),
    "delete the set": said.set && (() => inSchemas(page, () => press(page, "Delete the set"))),
  };
  return Object.entries(actions).filter(([, action]) => action);
}

async function step(page, keys) {
  await page.locator("textarea").first().press(keys);
  return expectStorageAsSaid(page);
}

for (const seed of SEEDS) {
  test(`random actions in two tabs, seed ${seed}`, async ({ page, context }) => {
    test.setTimeout(240_000);
    // Time flies, so that no two actions count as one spell of typing.
    await context.addInitScript(() => {
      let now = Date.now();
      Date.now = () => (now += 5000);
    });
    const [random, tabs] = [seeded(seed), [page, await context.newPage()]];
    const inputs = new Map(tabs.map((tab) => [tab, []]));
    for (const tab of tabs) await open(tab);
    let number = 100;

    for (let round = 0; round < ROUNDS; round++) {
      const [tab, other] = random(2) ? tabs : tabs.toReversed();
      const states = [await expectStorageAsSaid(tab)];
      for (let left = 1 + random(4); left > 0; left--) {
        const sets = Object.keys(await stored(tab)).flatMap((key) => key.split("magicbyte.schemas.").slice(1));
        const actions = actionsFor(tab, states.at(-1), sets.sort(), number++);
        const [name, action] = actions[random(actions.length)];
        await test.step(`tab ${tabs.indexOf(tab)}: ${name}`, action);
        inputs.get(tab).push(states.at(-1).input);
        states.push(await expectStorageAsSaid(tab));
      }
      await expectStorageAsSaid(other);
      if (random(2)) continue;
      await tab.bringToFront();
      for (const earlier of states.slice(0, -1).reverse()) expect(await step(tab, "ControlOrMeta+Z")).toEqual(earlier);
      for (const later of states.slice(1)) expect(await step(tab, "ControlOrMeta+Shift+Z")).toEqual(later);
    }

    // Each tab goes all the way back, although the other has changed what they share in between.
    for (const tab of tabs) {
      for (const input of inputs.get(tab).reverse()) expect((await step(tab, "ControlOrMeta+Z")).input).toEqual(input);
    }
    await tabs[0].bringToFront();
    await forgetEverything(tabs[0]);
    await expectStorageAsSaid(tabs[1]);
    expect(await stored(tabs[1])).toEqual({});
  });
}
