// The bootstrap loads this file before any package is installed, so it imports only Node's own modules.
import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

const PROGRAM_NAMES = ['chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser'];

/** The browser to run: `chosen` or `SIDESCOPE_BROWSER`, as a path or a name on PATH, or else the first one installed. */
export function findBrowser(chosen = process.env.SIDESCOPE_BROWSER): string {
  const candidates = chosen
    ? [resolve(chosen), ...onPath(chosen)]
    : [...PROGRAM_NAMES.flatMap(onPath), ...usualPlaces()];
  const found = candidates.find(isProgram);
  if (found) return found;
  if (chosen)
    throw new Error(`There is no program at "${chosen}". Give the path of Chrome's or Chromium's executable.`);
  throw new Error(
    'Found neither Chrome nor Chromium. Install one (on Debian: sudo apt-get install chromium; elsewhere: ' +
      'https://www.google.com/chrome/), or give its path in --browser or SIDESCOPE_BROWSER.',
  );
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name));
}

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    return ['/Applications', join(homedir(), 'Applications')].flatMap((folder) =>
      ['Chromium', 'Google Chrome'].map((name) => join(folder, `${name}.app/Contents/MacOS/${name}`)),
    );
  }
  if (process.platform === 'win32') {
    return ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)']
      .flatMap((variable) => process.env[variable] ?? [])
      .flatMap((folder) => ['Chromium', 'Google/Chrome'].map((name) => join(folder, name, 'Application/chrome.exe')));
  }
  return [];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
