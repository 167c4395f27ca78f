// Turns what was dropped into files, each named by its path below the dropped folder.

import { mapInSlices, pause } from "./slices.js";

/** @typedef {{ getAsFileSystemHandle?: () => Promise<FileSystemDirectoryHandle> }} WithHandle */

/**
 * Must be called during the event: the browser empties `transfer` afterwards.
 * @param {DataTransfer} transfer
 * @returns {Promise<File[]>} Sorted by path.
 */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile() ?? [];
    // On a page opened from disk, Chromium reads a folder through its handle and not through its entry.
    const handle = location.protocol === "file:" && /** @type {WithHandle} */ (item).getAsFileSystemHandle?.();
    return (handle ? handle.then((folder) => filesInside(folder, entry.name)) : filesBelow(entry)).catch((cause) => {
      throw new Error(`The browser could not read the dropped folder \`${entry.name}\`. Pick it with Folder instead.`, { cause });
    });
  });
  return sortedByPath((await Promise.all(found)).flat());
}

/**
 * Numbers in names sort by their value. A collator is too slow for a broker's files.
 * @param {File[]} files
 * @returns {Promise<File[]>}
 */
export async function sortedByPath(files) {
  const keyOf = (/** @type {File} */ file) => pathOf(file).toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  const keyed = await mapInSlices(files, (file) => ({ file, key: keyOf(file) }));
  if (files.length > 1) await pause();
  return keyed.sort((first, second) => (first.key < second.key ? -1 : Number(first.key > second.key))).map(({ file }) => file);
}

/** @type {WeakMap<File, string>} */
const droppedPaths = new WeakMap();

/** @param {File} file */
export function pathOf(file) {
  return droppedPaths.get(file) ?? (file.webkitRelativePath || file.name);
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function filesBelow(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    droppedPaths.set(file, entry.fullPath.slice(1));
    return [file];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} A folder is listed about a hundred entries at a time. */
    const entries = await new Promise((...settle) => reader.readEntries(...settle));
    if (entries.length === 0) return files.flat();
    files.push(...(await Promise.all(entries.map(filesBelow))));
  }
}

/**
 * @param {FileSystemDirectoryHandle | FileSystemFileHandle} handle
 * @param {string} path
 * @returns {Promise<File[]>}
 */
async function filesInside(handle, path) {
  if (handle.kind === "file") {
    const file = await handle.getFile();
    droppedPaths.set(file, path);
    return [file];
  }
  const found = [];
  const children = /** @type {AsyncIterable<typeof handle | FileSystemFileHandle>} */ (handle.values());
  for await (const child of children) found.push(await filesInside(child, `${path}/${child.name}`));
  return found.flat();
}
