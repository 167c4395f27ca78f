// Turns what was dropped into files, each named by its path below the dropped folder.

/**
 * Must be called during the event: the browser empties `transfer` afterwards.
 * @param {DataTransfer} transfer
 * @returns {Promise<File[]>} Sorted by path.
 */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesBelow(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat().sort(byPath);
}

/**
 * @param {FileList} files
 * @returns {File[]} Sorted by path.
 */
export function pickedFiles(files) {
  return [...files].sort(byPath);
}

/** @type {WeakMap<File, string>} */
const droppedPaths = new WeakMap();

/** @param {File} file */
export function pathOf(file) {
  return droppedPaths.get(file) ?? (file.webkitRelativePath || file.name);
}

const collator = new Intl.Collator("en", { numeric: true });

/** @type {(first: File, second: File) => number} */
const byPath = (first, second) => collator.compare(pathOf(first), pathOf(second));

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
