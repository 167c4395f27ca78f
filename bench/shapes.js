// The shapes of data that Avro and Protobuf are timed on. Each has one schema in either language, and seeded rows.

/** @typedef {(below: number) => number} Random */
/** @typedef {{ name: string, count: number, avro: any, proto: string, row: (random: Random) => object }} Shape */

/**
 * Whole numbers from a seeded xorshift generator.
 * @returns {Random}
 */
export function seeded(state = 2463534242) {
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % below;
  };
}

/** @type {<T>(random: Random, items: T[]) => T} */
const pick = (random, items) => items[random(items.length)];
/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** @type {(name: string, fields: Record<string, unknown>) => object} */
export const record = (name, fields) => ({
  type: "record",
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});

const CITIES = ["Berlin", "Lyon", "Oslo", "Lisbon", "Rotterdam", "Manchester", "Köln", "Bologna"];
const STATES = ["NEW", "PAID", "SHIPPED", "RETURNED"];
const ACTIONS = ["SCROLL", "CLICK", "HOVER", "SUBMIT"];
const WORDS = ["παραγγελία", "доставлено", "注文を発送しました", "größer", "livraison", "배송", "تم", "entrega", "📦"];
const COLUMN_TYPES = times(200, (index) => ["string", "long", "double", "boolean", "int"][index % 5]);
/** @type {Record<string, string>} */
const PROTO_TYPES = { string: "string", long: "int64", double: "double", boolean: "bool", int: "int32" };

/** @type {(random: Random, type: string) => unknown} */
const cell = (random, type) =>
  ({ string: pick(random, CITIES), long: random(1e9), double: random(1e5) / 100, boolean: true })[type] ?? random(1000);

/** @type {Shape[]} */
export const SHAPES = [
  {
    name: "small flat",
    count: 200_000,
    avro: record("Click", { user_id: "long", page: "string", duration: "int", is_bot: "boolean", score: "double" }),
    proto: "message Row { int64 user_id = 1; string page = 2; int32 duration = 3; bool is_bot = 4; double score = 5; }",
    row: (random) => ({
      user_id: random(1e9),
      page: `/products/${random(1e4)}`,
      duration: random(60_000),
      is_bot: random(10) === 0,
      score: random(1000) / 1000,
    }),
  },
  {
    name: "nested",
    count: 50_000,
    avro: record("Order", {
      order_id: "long",
      customer: "string",
      state: { type: "enum", name: "State", symbols: STATES },
      placed_at: "long",
      coupon: ["null", "string"],
      address: record("Address", { street: "string", city: "string", postcode: "string" }),
      lines: { type: "array", items: record("Line", { sku: "string", quantity: "int", price: "double" }) },
      labels: { type: "map", values: "string" },
    }),
    proto: `message Row {
      int64 order_id = 1; string customer = 2; State state = 3; int64 placed_at = 4; optional string coupon = 5;
      Address address = 6; repeated Line lines = 7; map<string, string> labels = 8;
      enum State { NEW = 0; PAID = 1; SHIPPED = 2; RETURNED = 3; }
      message Address { string street = 1; string city = 2; string postcode = 3; }
      message Line { string sku = 1; int32 quantity = 2; double price = 3; }
    }`,
    row: (random) => ({
      order_id: 1e10 + random(1e9),
      customer: `customer-${random(1e6)}@example.com`,
      state: pick(random, STATES),
      placed_at: 1_790_000_000_000 + random(1e9),
      coupon: random(4) === 0 ? `SAVE${random(50)}` : null,
      address: { street: `${random(200)} Harbour Road`, city: pick(random, CITIES), postcode: `${1e4 + random(9e4)}` },
      lines: times(1 + random(5), () => ({ sku: `SKU-${random(1e6)}`, quantity: 1 + random(9), price: random(1e4) / 100 })),
      labels: { channel: pick(random, ["web", "app", "store"]), region: pick(random, ["eu-west", "eu-north"]) },
    }),
  },
  {
    name: "200 mostly null columns",
    count: 10_000,
    avro: record("Wide", Object.fromEntries(COLUMN_TYPES.map((type, index) => [`column_${index}`, ["null", type]]))),
    proto: `message Row { ${COLUMN_TYPES.map((type, at) => `optional ${PROTO_TYPES[type]} column_${at} = ${at + 1};`).join(" ")} }`,
    row: (random) =>
      Object.fromEntries(COLUMN_TYPES.map((type, index) => [`column_${index}`, random(10) ? null : cell(random, type)])),
  },
  {
    name: "long non-ASCII text",
    count: 5000,
    avro: record("Review", { id: "long", title: "string", body: "string" }),
    proto: "message Row { int64 id = 1; string title = 2; string body = 3; }",
    row: (random) => ({
      id: random(1e9),
      title: times(4, () => pick(random, WORDS)).join(" "),
      body: times(200 + random(200), () => pick(random, WORDS)).join(" "),
    }),
  },
  {
    name: "telemetry",
    count: 20_000,
    avro: record("Telemetry", {
      device: "string",
      position: record("Position", { latitude: "double", longitude: "double" }),
      samples: { type: "array", items: "int" },
      gauges: { type: "map", values: "double" },
      log: "string",
    }),
    proto: `message Row {
      string device = 1; Position position = 2; repeated sint32 samples = 3; map<string, double> gauges = 4; string log = 5;
      message Position { double latitude = 1; double longitude = 2; }
    }`,
    row: (random) => ({
      device: times(4, () => random(2 ** 32).toString(16)).join("-"),
      position: { latitude: random(1e9) / 11_111_111, longitude: random(1e9) / 5_555_557 },
      samples: times(8 + random(40), () => random(4000) - 2000),
      gauges: Object.fromEntries(times(1 + random(6), (index) => [`gauge.${index}`, random(1e6) / 997])),
      log: `level=info msg="link ${pick(random, ["up", "down"])}"\n\tport=${random(48)}`,
    }),
  },
  {
    name: "change event",
    count: 20_000,
    avro: record("Change", {
      before: record("Account", { id: "long", email: "string", balance: "double", is_active: "boolean", note: ["null", "string"] }),
      after: "Account",
      source: record("Source", { connector: "string", database: "string", table: "string", position: "long", transaction: "long" }),
      op: "string",
      ts_ms: "long",
      changed: { type: "array", items: "string" },
    }),
    proto: `message Row {
      Account before = 1; Account after = 2; Source source = 3; string op = 4; int64 ts_ms = 5; repeated string changed = 6;
      message Account { int64 id = 1; string email = 2; double balance = 3; bool is_active = 4; optional string note = 5; }
      message Source { string connector = 1; string database = 2; string table = 3; int64 position = 4; int64 transaction = 5; }
    }`,
    row(random) {
      const before = { id: random(1e7), email: `user.${random(1e6)}@example.org`, balance: random(1e7) / 100, is_active: true, note: null };
      return {
        before,
        after: { ...before, balance: random(1e7) / 100, note: random(3) ? null : "Adjusted after a manual review of the ledger" },
        source: { connector: "postgresql", database: "billing", table: "accounts", position: 2e10 + random(1e9), transaction: random(1e7) },
        op: "u",
        ts_ms: 1_790_000_000_000 + random(1e9),
        changed: ["balance", "note"].slice(random(2)),
      };
    },
  },
  {
    name: "page view (not tuned to)",
    count: 15_000,
    avro: record("View", {
      session: "string",
      url: "string",
      referrer: ["null", "string"],
      agent: "string",
      viewport: record("Viewport", { width: "int", height: "int", scale: "double" }),
      experiments: { type: "array", items: "long" },
      actions: {
        type: "array",
        items: record("Action", { kind: { type: "enum", name: "Kind", symbols: ACTIONS }, after_ms: "int", dx: "int", target: "string" }),
      },
      has_consent: "boolean",
    }),
    proto: `message Row {
      string session = 1; string url = 2; optional string referrer = 3; string agent = 4; Viewport viewport = 5;
      repeated int64 experiments = 6; repeated Action actions = 7; bool has_consent = 8;
      enum Kind { ${ACTIONS.map((name, number) => `${name} = ${number};`).join(" ")} }
      message Viewport { int32 width = 1; int32 height = 2; double scale = 3; }
      message Action { Kind kind = 1; int32 after_ms = 2; sint32 dx = 3; string target = 4; }
    }`,
    row: (random) => ({
      session: [8, 4, 4, 4, 12].map((digits) => times(digits, () => random(16).toString(16)).join("")).join("-"),
      url: `https://shop.example.com/catalogue/${random(500)}/item?id=${random(1e8)}&sort=${pick(random, ["price", "newest"])}`,
      referrer: random(2) ? null : `https://search.example.org/?q=item+${random(1e5)}`,
      agent: `Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${120 + random(40)}.0.0.0 Safari/537.36`,
      viewport: { width: 320 + random(2000), height: 480 + random(1000), scale: pick(random, [1, 1.25, 2, 3]) },
      experiments: times(random(5), () => 4e12 + random(1e9)),
      actions: times(random(7), () => ({
        kind: pick(random, ACTIONS),
        after_ms: random(90_000),
        dx: random(600) - 300,
        target: `#${pick(random, ["buy", "gallery", "reviews > li"])}`,
      })),
      has_consent: random(5) > 0,
    }),
  },
];
