// The bootstrap loads this file before any package is installed, so it imports only Node's own modules.
import { accessSync, constants, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';

const PROGRAM_NAMES = ['chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser'];
const FLATPAK_NAMES = ['org.chromium.Chromium', 'com.google.Chrome'];
const MAX_WRAPPER_BYTES = 16_384;

/** A `confined` program belongs to a snap or a Flatpak. */
type Program = 'plain' | 'confined' | undefined;

interface System {
  platform: NodeJS.Platform;
  env: Readonly<Record<string, string | undefined>>;
  home: string;
  programAt(path: string): Program;
}

/** The browser to run: `given` or `SIDESCOPE_BROWSER`, as a path or a name on PATH, or else the first one installed. */
export function findBrowser(
  given?: string,
  system: System = { platform: process.platform, env: process.env, home: homedir(), programAt },
): string {
  const chosen = given ?? system.env.SIDESCOPE_BROWSER;
  const candidates = chosen
    ? [...asPath(chosen, system), ...onPath(chosen, system)]
    : [...PROGRAM_NAMES.flatMap((name) => onPath(name, system)), ...usualPlaces(system)];
  const found = candidates.find((path) => system.programAt(path) === 'plain');
  if (found) return found;

  // It would start, but might keep the recorded traffic in a private copy of the folder that is gone at its next start.
  const confined = candidates.find((path) => system.programAt(path) === 'confined');
  if (confined) {
    throw new Error(
      `${confined} is a snap or a Flatpak, whose sandbox keeps it from Sidescope's folders. Install Chrome's own ` +
        'package from https://www.google.com/chrome/, or run "sidescope serve" and load the extension by hand.',
    );
  }
  if (chosen) {
    throw new Error(`There is no program at "${chosen}". Give the path of Chrome's or Chromium's executable.`);
  }
  const fromDebian = system.platform === 'linux' ? ' (on Debian: sudo apt-get install chromium)' : '';
  throw new Error(
    `Found neither Chrome nor Chromium. Install one from https://www.google.com/chrome/${fromDebian}, ` +
      'or give its path in --browser or SIDESCOPE_BROWSER.',
  );
}

/** `product` is the browser's own name for itself, such as `Chrome/148.0.1.2`. */
export function requireVersion(product: string, minimum: number): void {
  if (Number(/\/(\d+)/.exec(product)?.[1]) < minimum) {
    throw new Error(`Sidescope needs Chrome or Chromium ${minimum} or later, and this is ${product}. Update it.`);
  }
}

function asPath(chosen: string, { platform }: System): string[] {
  if (platform === 'win32') return [win32.resolve(chosen)];
  const path = posix.resolve(chosen);
  return platform === 'darwin' && path.endsWith('.app') ? [insideBundle(path)] : [path];
}

function onPath(name: string, { platform, env }: System): string[] {
  const paths = platform === 'win32' ? win32 : posix;
  const file = platform === 'win32' && !/\.exe$/i.test(name) ? `${name}.exe` : name;
  const folders = (env.PATH ?? '').split(paths.delimiter).filter(Boolean);
  return folders.map((folder) => paths.join(folder, file));
}

function usualPlaces({ platform, env, home }: System): string[] {
  if (platform === 'darwin') {
    return ['/Applications', posix.join(home, 'Applications')].flatMap((folder) =>
      ['Chromium', 'Google Chrome'].map((name) => insideBundle(posix.join(folder, `${name}.app`))),
    );
  }
  if (platform === 'win32') {
    return ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)']
      .flatMap((variable) => env[variable] ?? [])
      .flatMap((folder) => ['Chromium', 'Google/Chrome'].map((name) => win32.join(folder, name)))
      .map((folder) => win32.join(folder, 'Application/chrome.exe'));
  }
  const flatpaks = ['/var/lib', posix.join(home, '.local/share')].flatMap((folder) =>
    FLATPAK_NAMES.map((name) => posix.join(folder, 'flatpak/exports/bin', name)),
  );
  return ['/opt/google/chrome/chrome', '/snap/bin/chromium', ...flatpaks];
}

function insideBundle(bundle: string): string {
  return posix.join(bundle, 'Contents/MacOS', posix.basename(bundle, '.app'));
}

function programAt(path: string): Program {
  try {
    accessSync(path, constants.X_OK);
    const file = statSync(path);
    if (!file.isFile()) return undefined;
    // A snap's command is a link to `snap`. Ubuntu's `chromium-browser` and a Flatpak's command are short scripts.
    const script = file.size < MAX_WRAPPER_BYTES ? readFileSync(path, 'latin1') : '';
    const confined = realpathSync(path).endsWith('/snap') || /^exec .*(\/snap\/bin\/|flatpak run )/m.test(script);
    return confined ? 'confined' : 'plain';
  } catch {
    return undefined;
  }
}
