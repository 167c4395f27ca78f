// Drives WebKitGTK through its WebDriver server, on a display of its own. Playwright drives only its own build.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { findBrowser } from "../../../scripts/browsers.js";
import { expect } from "./helpers.js";

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts the browser. `send` posts a WebDriver command to its session. */
export async function launchWebKit() {
  const port = await freePort();
  const env = { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: "1", NO_AT_BRIDGE: "1" };
  const driver = spawn("xvfb-run", ["--auto-servernum", findBrowser("webkit"), `--port=${port}`], { env, detached: true, stdio: "ignore" });
  const stop = () => process.kill(-driver.pid);
  const request = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  try {
    await expect(() => request("GET", "/status")).toPass({ timeout: 20_000 });
    const { sessionId } = await request("POST", "/session", { capabilities: { alwaysMatch: { timeouts: { implicit: 15_000 } } } });
    return {
      send: (command, body = {}) => request("POST", `/session/${sessionId}/${command}`, body),
      close: () => request("DELETE", `/session/${sessionId}`).finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}
