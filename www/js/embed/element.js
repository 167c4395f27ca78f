// <magic-byte>. It stays small and idle until one scrolls into view; runtime.js then does the work.

import { attributeNames, settingsOf } from "./settings.js";
import { followTheme } from "./theme.js";

/**
 * @typedef {object} Runtime
 * @property {(shadow: ShadowRoot, root: HTMLElement, settings: import("../host.js").Settings) => () => void} start
 * @property {import("./settings.js").OptionDefaults} optionDefaults
 */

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
 * @returns {Promise<Runtime>}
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
  /** @type {Promise<Runtime> | undefined} */
  let runtime;
  const frameStyles = new CSSStyleSheet();
  frameStyles.replaceSync(FRAME_STYLES);

  class MagicByte extends HTMLElement {
    static observedAttributes = ["theme"];
    #shadow = this.attachShadow({ mode: "open" });
    #frame = Object.assign(document.createElement("div"), { className: "frame" });
    #updateTheme = followTheme(this.#shadow, this.#frame);
    #watcher = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#show(), {
      rootMargin: "200px",
    });
    // Only the runtime knows every attribute. Until it has drawn the element, a change needs no answer.
    #changes = new MutationObserver(() => this.isConnected && this.#watcher.observe(this));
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

    attributeChangedCallback() {
      if (this.isConnected) this.#updateTheme();
    }

    async #show() {
      this.#watcher.disconnect();
      const root = Object.assign(document.createElement("div"), { className: "magicbyte" });
      try {
        const [{ start, optionDefaults }] = await Promise.all([(runtime ??= loadRuntime(runtimeUrl, nonce)), documentParsed()]);
        if (!this.isConnected) return;
        this.#clear();
        this.#changes.observe(this, { attributeFilter: attributeNames(optionDefaults) });
        this.#stop = start(this.#shadow, root, settingsOf(this, optionDefaults));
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
