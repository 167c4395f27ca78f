// Fits a caller's format to the engine, which wants JSON text and sentences.

/** @import { Format, Payload } from "./types.js" */

/**
 * JSON with the built-in formats' spellings for what `JSON.stringify` refuses or loses.
 * @param {any} value
 * @returns {string}
 */
export function toJson(value) {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return `"${value}"`;
  if (value instanceof Uint8Array) {
    return `"0x${Array.from(value, (byte) => byte.toString(16).padStart(2, "0")).join("")}"`;
  }
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (value.toJSON) return toJson(value.toJSON());
  if (Symbol.iterator in value && !(value instanceof Map)) return `[${Array.from(value, toJson).join()}]`;
  const members = (value instanceof Map ? [...value] : Object.entries(value)).filter(([, it]) => it !== undefined);
  return `{${members.map(([name, member]) => `${JSON.stringify(String(name))}:${toJson(member)}`).join()}}`;
}

/**
 * @param {Format} format
 * @returns {import("#engine").ScriptFormat}
 */
export function adaptFormat(format) {
  if (typeof format?.name !== "string" || typeof format.decode !== "function") {
    throw new TypeError("A format is { name, decode(payload) }, with an optional detect(payload).");
  }
  /** @type {(method: "detect" | "decode", payload: Payload) => unknown} */
  const call = (method, payload) => {
    const result = format[method]?.(payload);
    if (result instanceof Promise) throw new TypeError(`${method}() of a format cannot be async`);
    return result;
  };
  return {
    name: format.name,
    detects: format.detect !== undefined,
    payload: (bytes, topic, isKey) => ({ bytes: bytes.slice(), topic, headers: [], isKey }),
    addHeader: ({ headers }, key, value) => headers.push({ key, value: value?.slice() ?? null }),
    detect: (payload) => Boolean(call("detect", payload)),
    decode: (payload) => toJson(call("decode", payload)),
  };
}
