import { installFromDebian } from './debian.js';

/** Finds the browser as the launcher will. With none on a Debian machine where we may install, it installs Debian's. */
export async function ensureBrowser() {
  // Only now is Node new enough to load TypeScript.
  const { findBrowser } = await import('../../server/launch/find-browser.ts');
  try {
    findBrowser();
  } catch (missing) {
    if (process.env.SIDESCOPE_BROWSER || !(await installFromDebian('Chromium', ['chromium']))) throw missing;
  }
}
