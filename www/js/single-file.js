// The script of magicbyte.html.

import page from "#app-bytes";
import engine from "#engine-bytes";
import { startPage } from "./page.js";
import { unpackModule } from "./wasm.js";

startPage(unpackModule(page), [{ module: unpackModule(engine), script: FULL_WORKER }]);
