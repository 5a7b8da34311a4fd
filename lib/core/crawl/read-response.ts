import { sha256 } from '@noble/hashes/sha2.js';
import { bodyText } from '../body-text.ts';
import { type Header, type HttpResponse, mediaType } from '../exchange.ts';
import { isRecord, parseJson } from '../select/json.ts';
import type { Pace } from '../traffic/search/pace.ts';
import { addressesIn, addressesInStyle } from './addresses.ts';
import { libraryInPath } from './libraries.ts';
import { refreshTarget } from './read-element.ts';
import { readMarkup } from './read-markup.ts';
import { readScript } from './read-script.ts';
import type { InlineScript, Sighting } from './sighting.ts';
import { MEDIA_FILE } from './url-risk.ts';

const NAMES_ADDRESSES =
  /^(?:content-security-policy(?:-report-only)?|report-to|reporting-endpoints|x-pingback|speculation-rules)$/;
const ONE_ADDRESS = /^(?:content-location|(?:x-)?sourcemap|hx-(?:redirect|location))$/;
const ADDRESS_KEY = /^(?:src|href|url|start_url)$/;
const MOST_JSON_VALUES = 50_000;
const MOST_STYLE_PICTURES = 3;

export interface ResponseReading {
  found: Sighting[];
  /** What relative addresses are relative to, if not the response's own. */
  base?: string;
  isScript: boolean;
  /** It is a page that only a browser would show in full. */
  isActive: boolean;
  /** The same for responses that differ only in their data. */
  structure: string;
}

function inHeader([name, value]: Header): (string | undefined)[] {
  const key = name.toLowerCase();
  if (key === 'link') return Array.from(value.matchAll(/<([^<>]+)>/g), ([, address]) => address);
  if (key === 'refresh') return [refreshTarget(value)];
  if (key === 'location' || ONE_ADDRESS.test(key)) return [value];
  return NAMES_ADDRESSES.test(key) ? addressesIn(value) : [];
}

function inRobots(text: string): string[] {
  // A pattern is cut at its first wildcard.
  return Array.from(text.matchAll(/^[ \t]*(?:(?:dis)?allow|sitemap)[ \t]*:[ \t]*([^\s#*$]+)/gim), ([, at = '']) => at);
}

/** A stylesheet can name hundreds of icons and fonts, and none of them leads anywhere. */
function inStylesheet(css: string): string[] {
  const isMedia = (address: string): boolean => MEDIA_FILE.test(address.replace(/[?#].*/, ''));
  const addresses = addressesInStyle(css).filter((address) => !address.startsWith('data:'));
  return [...addresses.filter((one) => !isMedia(one)), ...addresses.filter(isMedia).slice(0, MOST_STYLE_PICTURES)];
}

function inJson(root: unknown, keys: Set<string>): string[] {
  const addresses: string[] = [];
  const waiting: [string, unknown][] = [['', root]];
  for (const [key, value] of waiting.values().take(MOST_JSON_VALUES)) {
    if (!/\d/.test(key)) keys.add(key);
    if (typeof value === 'string')
      addresses.push(...(ADDRESS_KEY.test(key) && /^\S+$/.test(value) ? [value] : addressesIn(value)));
    else if (isRecord(value) || Array.isArray(value)) for (const entry of Object.entries(value)) waiting.push(entry);
  }
  return addresses;
}

export async function sightingsInScripts(scripts: readonly InlineScript[], pace: Pace): Promise<Sighting[]> {
  const found: Sighting[] = [];
  for (const { source, risk } of scripts) {
    if (pace.due) await pace.pause();
    for (const { address, kind, method } of (await readScript(source, pace)).addresses)
      found.push({ address, via: 'script', isGuess: true, isRoute: kind === 'route', method, risk });
  }
  return found;
}

/** Everything that a response leads to, as far as can be told without running it. */
export async function readResponse(url: string, response: HttpResponse, pace: Pace): Promise<ResponseReading> {
  const { pathname } = new URL(url);
  const type = mediaType(response.headers);
  const text = bodyText(response) ?? '';
  const isScript = /(?:java|ecma)script/.test(type) || (/\.m?js$/.test(pathname) && !type.includes('html'));
  const isPage = type.includes('html') || (type === '' && /^\s*</.test(text));
  const listed = (addresses: readonly (string | undefined)[], via: string, isGuess = false): Sighting[] =>
    addresses.flatMap((address) => (address ? [{ address, via, isGuess }] : []));
  let body: { found: Sighting[]; base?: string; isActive?: boolean };
  let outline = new Set<string>();

  if (isScript) {
    const found = await sightingsInScripts([{ source: text }], pace);
    // A library's own addresses are examples and defaults.
    body = { found: libraryInPath(pathname) ? found.filter(({ isRoute }) => isRoute) : found };
  } else if (isPage || type.includes('xml')) {
    const markup = readMarkup(text);
    const found = [...markup.found, ...(await sightingsInScripts(markup.scripts, pace))];
    body = { found, base: markup.base, isActive: isPage && markup.isActive };
    outline = markup.outline;
  } else if (type === 'text/css') body = { found: listed(inStylesheet(text), 'style') };
  else if (pathname === '/robots.txt') body = { found: listed(inRobots(text), 'robots') };
  else if (pathname.endsWith('.map')) body = { found: [] };
  else {
    const json = parseJson(text);
    body = { found: listed(json === undefined ? addressesIn(text) : inJson(json, outline), 'data', true) };
  }

  const shape = [response.status, type, ...[...outline].toSorted()].join();
  return {
    found: [...listed(response.headers.flatMap(inHeader), 'header'), ...body.found],
    base: body.base,
    isScript,
    isActive: body.isActive ?? false,
    structure: sha256(new TextEncoder().encode(shape)).toHex().slice(0, 12),
  };
}
