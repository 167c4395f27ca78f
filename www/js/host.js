// The object that src/ui/host.rs declares. Bytes that arrive from Rust are views of its memory, and are
// copied before the call returns.

import { openDownload, save } from "./download.js";
import { droppedFiles, pathOf, pickedFiles } from "./drop.js";

/** @import { Pool } from "./pool.js" */
/**
 * @typedef {object} Settings How an instance is started. src/ui/host.rs explains each.
 * @property {boolean} embedded
 * @property {boolean} readOnly
 * @property {boolean} compact
 * @property {string} [start]
 * @property {string} [site]
 * @property {string} [address]
 */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const MAX_WORKERS = 8;
let sessions = 0;

/** One instance's surroundings. */
export class Host {
  session = sessions++;
  workers = Math.min(navigator.hardwareConcurrency, MAX_WORKERS);
  /** @type {File[]} */
  files = [];
  /** @type {(worker: number, problem: string) => void} */
  onRestart = () => {};
  /** @type {(code: string) => void} */
  onLink = () => {};
  #pool;
  #closed = false;

  /**
   * @param {Pool} pool
   * @param {Settings} settings
   */
  constructor(pool, { embedded, readOnly, compact, start, site, address = "" }) {
    this.#pool = pool;
    this.embedded = embedded;
    this.readOnly = readOnly;
    this.compact = compact;
    this.mayStore = !embedded;
    this.start = start;
    this.site = site;
    this.address = address;
  }

  /** Frees the instance's sessions. */
  close() {
    this.#closed = true;
    this.#pool.close(this);
  }

  /**
   * @param {number} worker
   * @param {string} name
   * @param {Bytes} body
   */
  async ask(worker, name, body) {
    if (this.#closed) throw new Error("This instance was removed.");
    return this.#pool.worker(worker).ask(this, name, body.slice());
  }

  /** @param {DataTransfer} transfer */
  async attachDropped(transfer) {
    return (await droppedFiles(transfer)).map((file) => this.#attach(file));
  }

  /** @param {FileList} files */
  attachPicked(files) {
    return pickedFiles(files).map((file) => this.#attach(file));
  }

  /**
   * @param {string} path
   * @param {Bytes} bytes
   */
  attachBytes(path, bytes) {
    return this.#attach(new File([bytes], path));
  }

  /**
   * @param {string} name
   * @param {Bytes} bytes
   */
  save(name, bytes) {
    save(name, [bytes]);
  }

  /**
   * @param {string} name
   * @param {number} expectedSize
   */
  async download(name, expectedSize) {
    const writer = (await openDownload(name, expectedSize))?.getWriter();
    if (!writer) return undefined;
    return {
      write: (/** @type {Bytes} */ chunk) => writer.write(chunk.slice()),
      close: () => writer.close(),
      abort: () => writer.abort(),
    };
  }

  /** @param {File} file */
  #attach(file) {
    return { id: this.files.push(file) - 1, path: pathOf(file), file };
  }
}
