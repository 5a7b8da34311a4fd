import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBrowser, requireVersion } from '../../server/launch/find-browser.ts';
import { tempDir } from './harness.ts';

const SYSTEMS = {
  linux: { home: '/home/ann', env: { PATH: '/usr/local/bin:/usr/bin' } },
  darwin: { home: '/Users/ann', env: { PATH: '/usr/bin' } },
  win32: {
    home: 'C:\\Users\\Ann',
    env: {
      PATH: 'C:\\Windows;D:\\My tools',
      LOCALAPPDATA: 'C:\\Users\\Ann\\AppData\\Local',
      PROGRAMFILES: 'C:\\Program Files',
      'PROGRAMFILES(X86)': 'C:\\Program Files (x86)',
    },
  },
};

const system = (platform, programs, env = {}) => ({
  platform,
  home: SYSTEMS[platform].home,
  env: { ...SYSTEMS[platform].env, ...env },
  programAt: (path) => programs[path],
});

test.each([
  ['linux', '/usr/bin/chromium'],
  ['linux', '/usr/bin/google-chrome-stable'],
  ['linux', '/opt/google/chrome/chrome'],
  ['darwin', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
  ['darwin', '/Users/ann/Applications/Chromium.app/Contents/MacOS/Chromium'],
  ['win32', 'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe'],
  ['win32', 'C:\\Program Files (x86)\\Google\\Chrome\\Application\\chrome.exe'],
  ['win32', 'C:\\Users\\Ann\\AppData\\Local\\Chromium\\Application\\chrome.exe'],
  ['win32', 'D:\\My tools\\chromium.exe'],
])('on %s, it finds %s', (platform, path) => {
  expect(findBrowser(undefined, system(platform, { [path]: 'plain' }))).toBe(path);
});

test.each([
  ['linux', 'brave', '/usr/bin/brave'],
  [
    'darwin',
    '/Applications/Google Chrome Beta.app/',
    '/Applications/Google Chrome Beta.app/Contents/MacOS/Google Chrome Beta',
  ],
  ['win32', 'chrome', 'D:\\My tools\\chrome.exe'],
  ['win32', 'E:/Portable/chrome.exe', 'E:\\Portable\\chrome.exe'],
])('on %s, "%s" may be given as an option or a variable', (platform, given, path) => {
  const programs = { [path]: 'plain', '/usr/bin/chromium': 'plain' };
  expect(findBrowser(given, system(platform, programs, { SIDESCOPE_BROWSER: 'chromium' }))).toBe(path);
  expect(findBrowser(undefined, system(platform, programs, { SIDESCOPE_BROWSER: given }))).toBe(path);
});

test('a browser that was chosen and is missing is not replaced by another', () => {
  expect(() => findBrowser('brave', system('linux', { '/usr/bin/chromium': 'plain' }))).toThrow(
    'no program at "brave"',
  );
});

test('with none, the advice fits the system', () => {
  expect(() => findBrowser(undefined, system('linux', {}))).toThrow('apt-get');
  expect(() => findBrowser(undefined, system('darwin', {}))).toThrow('chrome/, or give its path');
});

test.each(['/snap/bin/chromium', '/home/ann/.local/share/flatpak/exports/bin/org.chromium.Chromium'])(
  '%s is passed over for an ordinary browser, and refused by name without one',
  (path) => {
    const both = { [path]: 'confined', '/usr/bin/chromium': 'confined', '/usr/bin/google-chrome': 'plain' };
    expect(findBrowser(undefined, system('linux', both))).toBe('/usr/bin/google-chrome');
    expect(() => findBrowser(undefined, system('linux', { [path]: 'confined' }))).toThrow(
      `${path} is a snap or a Flatpak`,
    );
  },
);

test('the commands of a snap and a Flatpak are told from an ordinary wrapper', () => {
  const folder = tempDir();
  const script = (name, line) => {
    writeFileSync(join(folder, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
    return join(folder, name);
  };
  symlinkSync(script('snap', ''), join(folder, 'linked'));
  for (const path of [
    join(folder, 'linked'),
    script('ubuntu', 'exec /snap/bin/chromium "$@"'),
    script('flatpak', 'exec /usr/bin/flatpak run --branch=stable org.chromium.Chromium "$@"'),
  ]) {
    expect(() => findBrowser(path)).toThrow('is a snap or a Flatpak');
  }
  const debian = script('debian', 'exec /usr/lib/chromium/chromium "$@"');
  expect(findBrowser(debian)).toBe(debian);
});

test('a browser that is too old is refused by its version', () => {
  expect(() => requireVersion('Chrome/99.0.1.2', 148)).toThrow('148 or later, and this is Chrome/99.0.1.2');
  expect(() => requireVersion('HeadlessChrome/148.0.1.2', 148)).not.toThrow();
});
