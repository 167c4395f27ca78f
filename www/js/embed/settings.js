// Reads an element's attributes and children into the document that src/engine/session/share/document.rs describes.

export const ATTRIBUTES = [
  ...["readonly", "compact", "theme", "share", "tab"],
  ...["input", "key", "headers", "topic", "input-form", "key-form", "schema", "schema-id"],
  ...["key-format", "value-format", "message", "charset", "max-message-bytes", "isolation"],
  ...["avro-omit-nulls", "avro-short-names", "avro-plain-unions"],
];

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

/** @param {Element} element */
function documentOf(element) {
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
  const limit = attribute("max-message-bytes");
  const options = {
    choices: {
      key: { format: format("key-format") },
      value: { format: format("value-format"), message: attribute("message") },
    },
    charset: attribute("charset"),
    avro_omit_nulls: element.hasAttribute("avro-omit-nulls"),
    avro_short_names: element.hasAttribute("avro-short-names"),
    avro_plain_unions: element.hasAttribute("avro-plain-unions"),
    // What is no number stays text, so that the engine's refusal quotes it.
    max_message_bytes: Number(limit) || limit,
    isolation: attribute("isolation"),
  };
  return { view: { input, options, pane: attribute("tab") }, schemas };
}

/**
 * @param {Element} element
 * @returns {import("../host.js").Settings}
 */
export function settingsOf(element) {
  return {
    embedded: true,
    readOnly: element.hasAttribute("readonly"),
    compact: element.hasAttribute("compact"),
    start: element.getAttribute("share") ?? JSON.stringify(documentOf(element)),
  };
}
