// What scripts/bundle.js supplies to the sources in this folder.

/** wasm-bindgen's glue for src/bin/app.rs. */
declare module "#app" {
  export default function init(source: { module_or_path: Promise<WebAssembly.Module> }): Promise<unknown>;
  export function mount(root: Element, host: import("./host.js").Host): void;
}

/** wasm-bindgen's glue for src/bin/worker.rs. */
declare module "#worker" {
  export function initSync(source: { module: WebAssembly.Module }): unknown;
  export interface FileSource {
    read(file: number, at: number, into: Uint8Array): void;
  }
  export class PageSession {
    constructor(files: FileSource);
    answer(name: string, body: Uint8Array): Uint8Array<ArrayBuffer>;
    free(): void;
  }
}

/** worker.js, bundled. */
declare const WORKER_SCRIPT: string;
/** Addresses relative to dist/. They hold a hash of the content. */
declare const PAGE_WASM: string;
declare const ENGINE_WASM: string;

// Browser features that TypeScript's DOM library leaves out.
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
interface Window {
  showSaveFilePicker?(options: { suggestedName: string }): Promise<FileSystemFileHandle>;
}
