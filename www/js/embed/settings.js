// Reads an element's attributes and children into the document that src/engine/session/share/document.rs describes.

/** @typedef {Record<string, unknown>} OptionDefaults The options that src/protocol/options.rs declares. */

const ATTRIBUTES = [
  ...["readonly", "compact", "share", "tab"],
  ...["input", "key", "headers", "topic", "input-form", "key-form", "schema", "schema-id"],
  ...["key-format", "value-format", "message"],
];

/** @param {string} option */
const attributeFor = (option) => option.replaceAll("_", "-");

/**
 * The attributes that decide what an element shows.
 * @param {OptionDefaults} defaults
 */
export function attributeNames(defaults) {
  return [...ATTRIBUTES, ...Object.keys(defaults).map(attributeFor)];
}

/**
 * @param {Element} element
 * @param {OptionDefaults} defaults
 */
function declaredOptions(element, defaults) {
  const options = Object.entries(defaults).map(([name, fallback]) => {
    const text = element.getAttribute(attributeFor(name)) ?? undefined;
    if (typeof fallback === "boolean") return [name, text !== undefined];
    // What is no number stays text, so that the engine's refusal quotes it.
    return [name, (typeof fallback === "number" && Number(text)) || text];
  });
  return Object.fromEntries(options);
}

/**
 * Text without the indentation and the blank first and last lines that it has in the HTML around it.
 * @param {string} text
 */
function dedent(text) {
  if (!text.includes("\n")) return text;
  const lines = text.replace(/^[ \t]*\n|\n[ \t]*$/g, "").split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return lines.map((line) => line.slice(shared)).join("\n");
}

/**
 * @param {Element} element
 * @param {OptionDefaults} defaults
 */
function documentOf(element, defaults) {
  /** @param {string} name */
  const attribute = (name) => element.getAttribute(name) ?? undefined;
  /** @param {string} name */
  const slotted = (name) => [...element.querySelectorAll(`[slot="${name}"]`)];
  /** @param {string} name */
  const text = (name) => attribute(name) ?? slotted(name).map((child) => dedent(child.textContent))[0];

  const schemas = slotted("schema").map((child, index) => ({
    id: child.getAttribute("data-id") ?? undefined,
    name: child.getAttribute("data-name") ?? `schema-${index + 1}`,
    text: dedent(child.textContent),
  }));
  const inlineSchema = attribute("schema");
  if (inlineSchema) schemas.push({ id: attribute("schema-id"), name: "schema", text: inlineSchema });

  const ownText = [...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data);
  const input = {
    text: text("input") ?? dedent(ownText.join("")).trimEnd(),
    key: text("key"),
    headers: text("headers"),
    topic: attribute("topic"),
    form: attribute("input-form"),
    key_form: attribute("key-form"),
  };
  /** @param {string} name */
  const format = (name) => (attribute(name) === "auto" ? undefined : attribute(name));
  const options = {
    choices: {
      key: { format: format("key-format") },
      value: { format: format("value-format"), message: attribute("message") },
    },
    ...declaredOptions(element, defaults),
  };
  return { view: { input, options, pane: attribute("tab") }, schemas };
}

/**
 * @param {Element} element
 * @param {OptionDefaults} defaults
 * @returns {import("../host.js").Settings}
 */
export function settingsOf(element, defaults) {
  return {
    embedded: true,
    readOnly: element.hasAttribute("readonly"),
    compact: element.hasAttribute("compact"),
    start: element.getAttribute("share") ?? JSON.stringify(documentOf(element, defaults)),
  };
}
