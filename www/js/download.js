// Saves files: small ones as ordinary downloads, large ones streamed to disk where the browser allows.

const STREAM_FROM_BYTES = 32 * 2 ** 20;
const UNSTREAMED_LIMIT_GIB = 1;
const URL_LIFETIME_MS = 60_000;

/**
 * @param {string} name
 * @param {BlobPart[]} parts
 */
export function save(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFETIME_MS);
}

/**
 * @param {string} name
 * @param {number} expectedSize
 * @returns {Promise<WritableStream<Uint8Array<ArrayBuffer>> | undefined>} Nothing if the user declines.
 */
export async function openDownload(name, expectedSize) {
  // A frame from another origin may not show the picker.
  if (expectedSize < STREAM_FROM_BYTES || !window.showSaveFilePicker || window !== top) return collect(name);
  try {
    return await (await window.showSaveFilePicker({ suggestedName: name })).createWritable();
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return undefined;
    throw error;
  }
}

/**
 * Holds the chunks in the browser's blob store until the stream is closed.
 * @param {string} name
 * @returns {WritableStream<Uint8Array<ArrayBuffer>>}
 */
function collect(name) {
  /** @type {Blob[]} */
  const parts = [];
  let size = 0;
  return new WritableStream({
    write(chunk) {
      size += chunk.length;
      if (size > UNSTREAMED_LIMIT_GIB * 2 ** 30) {
        throw new Error(
          `This browser cannot stream ${name} to disk, and it is over the ${UNSTREAMED_LIMIT_GIB} GiB limit for ` +
            "a download. Filter the records, or use Chrome, Edge or the command line.",
        );
      }
      parts.push(new Blob([chunk]));
    },
    close: () => save(name, parts),
  });
}
