// The script of magicbyte.html.

import { startPage } from "./page.js";
import { unpackModule } from "./wasm.js";

startPage(unpackModule(PACKED_PAGE), unpackModule(PACKED_ENGINE));
