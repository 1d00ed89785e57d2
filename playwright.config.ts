import { defineConfig } from 'playwright/test';
import { findBrowser } from './build/setup/browser.js';

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '*.spec.ts',
  // Each test starts a whole app, whose compute process uses every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 45_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findBrowser() },
  },
});
