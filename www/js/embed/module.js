// element.js, for bundlers. They see this address and copy the file.

import { defineElement } from "./element.js";

// Sites that render on a server import it there too.
if (globalThis.customElements) defineElement(new URL("./embed-runtime.js", import.meta.url));
