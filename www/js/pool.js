// The page's side of the workers. They start when first asked, and every instance on a page shares them.

import { textIn } from "./wasm.js";

/** @import { Reply, Request } from "./worker.js" */

/**
 * @typedef {object} Client An instance of the page.
 * @property {number} session
 * @property {import("./worker.js").AttachedFile[]} files Only ever grows.
 * @property {(worker: number, problem: string) => void} onRestart
 */

/** One running worker. */
class Connection {
  /** @type {Map<Client, number>} How many of its files each client has sent here. */
  clients = new Map();
  /** @type {{ resolve: (answer: Uint8Array) => void, reject: (error: Error) => void }[]} */
  #waiting = [];
  /** @type {Promise<Worker | void>} Nothing if the engine did not load. */
  #worker;
  #onDeath;

  /**
   * @param {Promise<WebAssembly.Module>} engine
   * @param {(problem: string) => void} onDeath
   */
  constructor(engine, onDeath) {
    this.#onDeath = onDeath;
    this.#worker = engine
      .then((module) => this.#start(module))
      .catch((error) => this.#die(`The decoder did not load: ${error.message} Reload the page.`));
  }

  /** @param {WebAssembly.Module} module */
  #start(module) {
    // A Blob is the one kind of worker that a file:// page and a script from another origin can both start.
    const script = new Blob([textIn(module, "worker")], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(script), { name: "magicbyte" });
    worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data: reply }) => {
      const asker = this.#waiting.shift();
      if ("answer" in reply) asker?.resolve(reply.answer);
      else asker?.reject(new Error(reply.refusal));
    };
    worker.onerror = (event) => {
      event.preventDefault();
      worker.onmessage = worker.onerror = null;
      worker.terminate();
      this.#die(
        event.message
          ? `The decoder ran out of memory or failed, and was restarted (${event.message}).`
          : "The decoder could not start. This page's Content-Security-Policy must allow worker-src blob:.",
      );
    };
    worker.postMessage({ type: "start", module });
    return worker;
  }

  /**
   * @param {Client} client
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} body
   * @returns {Promise<Uint8Array>}
   */
  ask(client, name, body) {
    const files = client.files.slice(this.clients.get(client));
    this.clients.set(client, client.files.length);
    this.#post({ type: "ask", session: client.session, files, name, body }, [body.buffer]);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {Client} client */
  close(client) {
    if (this.clients.delete(client)) this.#post({ type: "close", session: client.session }, []);
  }

  /**
   * @param {Request} request
   * @param {Transferable[]} transfer
   */
  async #post(request, transfer) {
    (await this.#worker)?.postMessage(request, transfer);
  }

  /** @param {string} problem */
  #die(problem) {
    for (const asker of this.#waiting.splice(0)) asker.reject(new Error(problem));
    this.#onDeath(problem);
  }
}

/** Workers that run one compiled engine. */
export class Pool {
  /** @type {Map<number, Connection>} */
  #connections = new Map();
  #engine;

  /** @param {Promise<WebAssembly.Module>} engine */
  constructor(engine) {
    this.#engine = engine;
    this.worker(0);
  }

  /**
   * The worker of this number, started if it is new or has died.
   * @param {number} index
   */
  worker(index) {
    const running = this.#connections.get(index);
    if (running) return running;
    const connection = new Connection(this.#engine, (problem) => {
      this.#connections.delete(index);
      for (const client of connection.clients.keys()) client.onRestart(index, problem);
    });
    this.#connections.set(index, connection);
    return connection;
  }

  /**
   * Frees a client's sessions.
   * @param {Client} client
   */
  close(client) {
    for (const connection of this.#connections.values()) connection.close(client);
  }
}
