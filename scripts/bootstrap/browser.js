import { existsSync, readFileSync } from 'node:fs';
import { step, works } from './steps.js';

/** Finds the browser as the launcher will. With none on a Debian machine where we may install, it installs Debian's. */
export async function ensureBrowser() {
  // Only now is Node new enough to load TypeScript.
  const { findBrowser } = await import('../../server/launch/find-browser.ts');
  try {
    findBrowser();
  } catch (missing) {
    const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '--non-interactive'];
    const apt = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
    if (process.env.SIDESCOPE_BROWSER || !isDebian() || !works([...apt, '--version'])) throw missing;
    await step("Updating Debian's package lists", [...apt, 'update']);
    await step("Installing Debian's Chromium", [...apt, 'install', '--yes', 'chromium']);
  }
}

/** Ubuntu does not count: its package of that name installs a snap. */
function isDebian() {
  return existsSync('/etc/os-release') && /^ID=(debian|kali)$/m.test(readFileSync('/etc/os-release', 'utf8'));
}
