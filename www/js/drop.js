// Turns what was dropped into files, each named by its path below the dropped folder.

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
