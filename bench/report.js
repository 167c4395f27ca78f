// Timing and printing, for every benchmark.

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((one, other) => one - other)[values.length >> 1];
}

/**
 * The median milliseconds of each piece of work. They take turns, so that a busy moment slows all alike.
 * @param {(() => unknown)[]} works
 */
export async function timeInTurns(works, { rounds = 9, warmUps = 2 } = {}) {
  /** @type {number[][]} */
  const samples = works.map(() => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, work] of works.entries()) {
      const start = performance.now();
      await work();
      if (round >= 0) samples[index].push(performance.now() - start);
    }
  }
  return samples.map(median);
}

/**
 * Three digits at most after the first, as timings vary by more than that.
 * @param {number} value
 */
export function rounded(value) {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 10 ? 3 : 2);
}

/**
 * Prints a Markdown table whose columns are the rows' keys.
 * @param {string} title
 * @param {Record<string, string | number>[]} rows
 */
export function printTable(title, rows) {
  const columns = Object.keys(rows[0]);
  const cells = rows.map((row) => columns.map((name) => row[name]).map((it) => (typeof it === "number" ? rounded(it) : it)));
  const lines = [columns, columns.map(() => "---"), ...cells].map((line) => `| ${line.join(" | ")} |`);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}
