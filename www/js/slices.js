// Long loops on the page's thread, in slices that leave it time to draw and to answer.

const SLICE_MILLIS = 25;

/**
 * Ends the present task. A timer would wait a second in a background tab.
 * @returns {Promise<unknown>}
 */
export function pause() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/**
 * @template Item, Result
 * @param {Item[]} items
 * @param {(item: Item) => Result} change
 * @returns {Promise<Result[]>}
 */
export async function mapInSlices(items, change) {
  const results = [];
  let end = performance.now() + SLICE_MILLIS;
  for (const item of items) {
    results.push(change(item));
    if (performance.now() > end) end = await pause().then(() => performance.now() + SLICE_MILLIS);
  }
  return results;
}
