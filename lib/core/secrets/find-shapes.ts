import { decodeLayer, decodePercent } from './escapes.ts';
import { endOfString, type Findings, indexOfPattern, matchAt } from './finding.ts';
import { findInCookies } from './find-credentials.ts';
import type { Kind } from './names.ts';
import { looksRandom } from './randomness.ts';

/** Every shape begins with one of these. */
export const SHAPE_STEMS = (
  'eyJ ---BEGIN AKIA ASIA AIza ya29. GOCSPX- ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox sk_ rk_ whsec_ sk- SG. ' +
  'npm_ pypi- hf_ shpat_ dop_v1_ hvs. $2a$ $2b$ $2y$ :// :\\/ curl'
).split(' ');

const JWT_HEAD = /eyJ[\w-]{7}[\w-]*/y;
const JWT_TAIL = /={0,2}\.(?:(?:eyJ|e30)[\w-]*={0,2}(?:\.[\w-]*)?|[\w-]*(?:\.[\w-]+){3}|[\w-]+\.[\w-]{20}[\w-]*)/y;
const PEM_BEGIN = /---BEGIN[A-Z\d +%]{1,24}PRIVATE(?: |\+|%20)KEY(?:(?: |\+|%20)BLOCK)?-----/y;
const PEM_END = /-----END[A-Z\d +%]{1,50}-----|["'<`]|\\["']|\{\{/g;
const KNOWN_KEY = new RegExp(
  [
    /(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])/,
    /AIza[\w-]{35}(?![\w-])/,
    /(?:ya29\.|GOCSPX-|github_pat_|glpat-|xox[abeoprs]-|sk-|pypi-|hvs\.)[\w-]{20,400}/,
    /(?:gh[pousr]_|[sr]k_(?:live|test)_|whsec_|npm_|hf_|shpat_|dop_v1_)[A-Za-z\d]{16,255}/,
    /SG\.[\w-]{16,32}\.[\w-]{16,64}/,
    /\$2[aby]\$\d\d\$[./A-Za-z\d]{53}/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
);
const STARTS_WORD = /(?<![A-Za-z\d])|(?<=%[\dA-Fa-f]{2}|\\[nrt]|\\u[\dA-Fa-f]{4})/y;
const USER_INFO = /(:(?:\\?\/){2}[^\s/\\:?#"'<>]{0,200}:)([^\s/\\?#"<>]{1,500})@/y;
const CURL = /curl(?:\.exe)?\s/y;
const CURL_END = /[^\\^`\r]\r?\n/g;
const CURL_OPTION = /\s(-[uUb]|--(?:proxy-)?user|--cookie)[ =]?(?:\$(?=')|\^(?="))?/g;
const SPACE = /\s/g;

function offer(found: Findings, start: number, raw: string, kind: Kind, label: string, value = raw): number {
  found.offer({ start, end: start + raw.length, value, kind, label });
  return start + raw.length;
}

function findJwt(found: Findings, text: string, at: number, head: string): number {
  const tail = matchAt(JWT_TAIL, text, at + head.length)?.[0];
  return tail === undefined ? at + head.length : offer(found, at, head + tail, 'token', 'JWT');
}

/** A key that was cut short ends with the string or element that holds it. */
function findPrivateKey(found: Findings, text: string, at: number, begin: string): number {
  const close = matchAt(PEM_END, text, at + begin.length);
  const bodyEnd = close?.index ?? text.length;
  if (!/[A-Za-z\d+/]{16}/.test(text.slice(at + begin.length, bodyEnd))) return bodyEnd;
  const start = text.startsWith('--', at - 2) ? Math.max(at - 2, 0) : at;
  const raw = text.slice(start, close?.[0].startsWith('-') ? bodyEnd + close[0].length : bodyEnd);
  const value = raw.includes('\n') ? raw : decodeLayer(begin.includes('+') ? raw.replaceAll('+', ' ') : raw);
  return offer(found, start, raw, 'token', 'private key', value);
}

function findInCurl(found: Findings, text: string, at: number): void {
  const command = text.slice(at, indexOfPattern(CURL_END, text, at) + 1);
  found.curlEnd = at + command.length;
  for (let option = matchAt(CURL_OPTION, command, 0); option && !found.full;) {
    const open = option.index + option[0].length;
    const quoted = /["']/.test(command.charAt(open));
    const start = quoted ? open + 1 : open;
    const close = quoted ? endOfString(command, open) : indexOfPattern(SPACE, command, open);
    const argument = command.slice(start, option[0].endsWith('^') ? close - 1 : close);
    const colon = argument.indexOf(':');
    if (/^(?:-b|--cookie)$/.test(option[1] ?? '')) {
      if (argument.includes('='))
        findInCookies(found, text, { start: at + start, end: at + start + argument.length }, 'cookie');
    } else if (colon >= 0)
      offer(found, at + start + colon + 1, argument.slice(colon + 1), 'password', 'Basic password');
    option = matchAt(CURL_OPTION, command, close);
  }
}

/** Reads what begins at a stem, and returns how far no other shape can begin. */
export function findShape(found: Findings, text: string, at: number): number {
  const head = matchAt(JWT_HEAD, text, at)?.[0];
  if (head) return findJwt(found, text, at, head);
  const begin = matchAt(PEM_BEGIN, text, at)?.[0];
  if (begin) return findPrivateKey(found, text, at, begin);
  const [, user, password] = matchAt(USER_INFO, text, at) ?? [];
  if (user && password && !password.startsWith('${')) {
    return offer(found, at + user.length, password, 'password', 'URL password', decodePercent(password));
  }
  if (!matchAt(STARTS_WORD, text, at)) return at;
  const key = matchAt(KNOWN_KEY, text, at)?.[0];
  if (key) return looksRandom(key) ? offer(found, at, key, 'token', 'API key') : at + key.length;
  if (at >= found.curlEnd && matchAt(CURL, text, at)) findInCurl(found, text, at);
  return at;
}
