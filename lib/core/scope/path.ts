// The browser sends a path as it stands, but servers decode and tidy it, each in an order of its own. A guard has to
// consider every path that a server could arrive at.

const MAX_READINGS = 128;
const PLAIN_PATH = /^(\/[\w.~-]*[\w~-])*\/?$/;
const OVERLONG: Readonly<Record<string, string>> = { '%c0%ae': '.', '%c0%af': '/', '%c1%9c': '\\' };
const utf8 = new TextDecoder();

function decode(path: string): string {
  return path
    .replace(/%c0%a[ef]|%c1%9c/gi, (escape) => OVERLONG[escape.toLowerCase()] ?? escape)
    .replace(/%u[\da-f]{4}/gi, (escape) => String.fromCharCode(Number.parseInt(escape.slice(2), 16)))
    .replace(/(?:%[\da-f]{2})+/gi, (escapes) =>
      utf8.decode(Uint8Array.from(escapes.slice(1).split('%'), (hex) => Number.parseInt(hex, 16))),
    )
    .normalize('NFKC');
}

function resolveDots(path: string): string {
  if (!path.includes('/.')) return path;
  const kept: string[] = [];
  for (const segment of path.split('/').slice(1)) {
    if (segment === '..') kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  return `/${kept.join('/')}`;
}

const SERVER_HABITS: readonly ((path: string) => string)[] = [
  decode,
  resolveDots,
  (path) => path.replaceAll('\\', '/'),
  (path) => path.replace(/\/{2,}/g, '/'),
  (path) => path.replace(/;[^/]*/g, ''),
  (path) => path.replace(/[?#\0].*/s, ''),
  // Windows ignores dots and blanks at the end of a name.
  (path) => path.replace(/(?<!\s)\s+(?=\/|$)|(?<=[^./])\.+(?=\/|$)/g, ''),
];

/** The path itself, then every other reading of it. Undefined when there are too many to check. */
export function pathReadings(path: string): string[] | undefined {
  if (path.length < 1000 && PLAIN_PATH.test(path)) return [path];
  const readings = new Set([path]);
  for (const reading of readings) {
    for (const habit of SERVER_HABITS) readings.add(habit(reading));
    if (readings.size > MAX_READINGS) return undefined;
  }
  return [...readings];
}

/** Where the readings that hold a `..` segment end up. */
export function climbedPaths(readings: readonly string[]): string[] {
  return readings.filter((reading) => /\/\.\.(\/|$)/.test(reading)).map(resolveDots);
}

/** Upper case first, so that letters such as the dotless i meet the ASCII letter that servers take them for. */
export function foldCase(text: string): string {
  return text.toUpperCase().toLowerCase();
}

/** The form of an exclusion's path that is looked for among a URL's readings. */
export function foldPath(path: string): string {
  let folded = path;
  for (let round = 0; round < MAX_READINGS && folded.includes('%'); round++) folded = decode(folded);
  return foldCase(folded.replace(/[\\/]+/g, '/').replace(/\/$/, ''));
}

/** One spelling for the escapes that RFC 3986 calls equivalent: `%7e` is `~`, and `%2f` is `%2F`. */
export function spellPath(path: string): string {
  // Beside a stray percent sign, decoding could put together an escape that was never there.
  if (!path.includes('%') || /%(?![\da-f]{2})/i.test(path)) return path;
  return path.replace(/%[\da-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(Number.parseInt(escape.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escape.toUpperCase();
  });
}
