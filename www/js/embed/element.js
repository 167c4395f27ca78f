// <magic-byte>. It stays small and idle until one scrolls into view; runtime.js then does the work.

import { ATTRIBUTES, settingsOf } from "./settings.js";
import { followTheme } from "./theme.js";

/** @typedef {(shadow: ShadowRoot, root: HTMLElement, settings: import("../host.js").Settings) => () => void} Start */

const FRAME_STYLES = `
  :host { display: block; margin-block: 1em; }
  :host([hidden]) { display: none; }
  .frame { all: initial; display: block; direction: ltr; visibility: inherit; }
  .frame > :empty { min-height: 240px; }
  .frame > [role="alert"] { font: 13px system-ui, sans-serif; color: CanvasText; }`;

/**
 * A script tag, unlike a fetch, needs no CORS header and also works from file://.
 * @param {URL} url
 * @param {string} nonce
 * @returns {Promise<Start>}
 */
function loadRuntime(url, nonce) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url.href, nonce });
    script.addEventListener("magicbyte", (event) => resolve(/** @type {CustomEvent} */ (event).detail));
    script.onload = script.onerror = () => reject(new Error(`${url} did not load.`));
    document.head.append(script);
  });
}

/** An element's children are not all there while the document is being parsed. */
function documentParsed() {
  if (document.readyState !== "loading") return Promise.resolve();
  return new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
}

/**
 * @param {URL} runtimeUrl Where embed-runtime.js is.
 * @param {string} [nonce] For a host whose Content-Security-Policy uses one.
 */
export function defineElement(runtimeUrl, nonce = "") {
  if (customElements.get("magic-byte")) return;
  /** @type {Promise<Start> | undefined} */
  let runtime;
  const frameStyles = new CSSStyleSheet();
  frameStyles.replaceSync(FRAME_STYLES);

  class MagicByte extends HTMLElement {
    static observedAttributes = ATTRIBUTES;
    #shadow = this.attachShadow({ mode: "open" });
    #frame = Object.assign(document.createElement("div"), { className: "frame" });
    #updateTheme = followTheme(this.#shadow, this.#frame);
    #watcher = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#show(), {
      rootMargin: "200px",
    });
    /** @type {(() => void) | undefined} */
    #stop;

    constructor() {
      super();
      this.#shadow.adoptedStyleSheets = [frameStyles];
      this.#shadow.append(this.#frame);
      // Documentation sites bind plain keys, and cannot see that the focus is in a field of a shadow root.
      for (const type of ["keydown", "keypress", "keyup"]) {
        this.#shadow.addEventListener(type, (event) => event.stopPropagation());
      }
    }

    connectedCallback() {
      this.#frame.replaceChildren(document.createElement("div"));
      this.#watcher.observe(this);
    }

    disconnectedCallback() {
      this.#watcher.disconnect();
      this.#clear();
    }

    /** @param {string} name */
    attributeChangedCallback(name) {
      if (!this.isConnected) return;
      if (name === "theme") this.#updateTheme();
      else this.#watcher.observe(this);
    }

    async #show() {
      this.#watcher.disconnect();
      const root = Object.assign(document.createElement("div"), { className: "magicbyte" });
      try {
        const [start] = await Promise.all([(runtime ??= loadRuntime(runtimeUrl, nonce)), documentParsed()]);
        if (!this.isConnected) return;
        this.#clear();
        this.#stop = start(this.#shadow, root, settingsOf(this));
      } catch (error) {
        Object.assign(root, { role: "alert", textContent: `This magicbyte example could not start. ${error}` });
      }
      this.#frame.replaceChildren(root);
      this.#updateTheme();
    }

    #clear() {
      this.#stop?.();
      this.#stop = undefined;
    }
  }
  customElements.define("magic-byte", MagicByte);
}
