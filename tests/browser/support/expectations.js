// Compares decoded records with the `records` of a case.

/** A number with all its digits, which a JavaScript number would round. */
class Exact {
  constructor(digits) {
    this.digits = digits;
  }

  get isInteger() {
    return /^-?\d+$/.test(this.digits);
  }

  equals(other) {
    if (this.isInteger) return other.isInteger && BigInt(this.digits) === BigInt(other.digits);
    return Math.abs(this.digits - other.digits) <= 1e-15 * Math.abs(this.digits);
  }
}

/** Parses JSON without rounding its numbers. */
export function parseExactly(json) {
  const token = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
  const guarded = json.replace(token, (text) => (text.startsWith('"') ? text : `{"$digits":"${text}"}`));
  return JSON.parse(guarded, (_, value) => (value?.$digits === undefined ? value : new Exact(value.$digits)));
}

const isObject = (value) => value?.constructor === Object;

/** JSON with a space after each comma and colon, which is the text that `$has` looks in. */
function spaced(value) {
  if (value instanceof Exact) return value.digits;
  if (Array.isArray(value)) return `[${value.map(spaced).join(", ")}]`;
  if (!isObject(value)) return String(JSON.stringify(value));
  return `{${Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}: ${spaced(member)}`).join(", ")}}`;
}

/** Every difference between `want` and `got`. Inside `data`, `got` may have no members of its own. */
export function differences(want, got, path = "records", isExact = false) {
  if (isObject(want) && "$has" in want) {
    return want.$has.filter((text) => !spaced(got).includes(text)).map((text) => `${path} lacks ${text}`);
  }
  if (isObject(want) && "$absent" in want) return differences(undefined, got, path);
  if (isObject(want) && "$like" in want) return differences(want.$like, got, path, false);
  if (isObject(want) && isObject(got)) {
    const keys = new Set([...Object.keys(want), ...(isExact ? Object.keys(got) : [])]);
    return [...keys].flatMap((key) => differences(want[key], got[key], `${path}.${key}`, isExact || key === "data"));
  }
  if (Array.isArray(want) && Array.isArray(got) && want.length === got.length) {
    return want.flatMap((item, index) => differences(item, got[index], `${path}[${index}]`, isExact));
  }
  const isSame = want instanceof Exact ? got instanceof Exact && want.equals(got) : want === got;
  return isSame ? [] : [`${path} is ${spaced(got).slice(0, 200)}, not ${spaced(want).slice(0, 200)}`];
}
