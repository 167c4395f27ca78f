import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./scripts/browsers.js";

export default defineConfig({
  testDir: "tests",
  testMatch: "**/*.spec.js",
  globalSetup: "./scripts/serve-for-tests.js",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: { baseURL: process.env.MAGICBYTE_URL, launchOptions: chromiumOptions, serviceWorkers: "block" },
});
