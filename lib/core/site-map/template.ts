import { looksRandom } from '../secrets/randomness.ts';

const MAX_SEGMENTS = 24;
const MAX_SEGMENT_LENGTH = 100;

/** Not `new URL`, which refuses a host with a handle in it and re-encodes a path with one. */
const URL_PIECES = /^(?:([a-z][a-z\d+.-]*:\/\/)(?:[^/?#]*@)?([^/?#]*))?\/?([^?#]*)(?:\?([^#]*))?/i;
const DEFAULT_PORT = /^((?:https|wss):.*):443$|^((?:http|ws):.*):80$/;
const WHOLE_ID =
  /^(?:-?\d+(?:[,_-]\d+)*|(?=[a-f]*\d)[\da-f]{7,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d+(?:-[a-z\d]+){2,})$/i;
const NUMBERED = /^([a-z]{1,20}[-_]|[a-z]{1,20}(?=\d{3}))\d+$/i;
const EXTENSION = /(?:\.min)?\.[a-z][a-z\d]{1,4}(?:\.map)?$/i;
/** Code hosts put a file's whole path after these. */
const BEFORE_FILE_PATH = /\/(?:(?:src|raw|media|blame|commits)\/(?:branch|tag|commit)|blob|blame)(?=\/.)/;

export interface UrlPieces {
  /** Empty for a bare path. */
  origin: string;
  path: string;
  query: string;
}

export function splitUrl(url: string): UrlPieces {
  const [, scheme = '', host = '', path = '', query = ''] = URL_PIECES.exec(url) ?? [];
  return { origin: (scheme + host).toLowerCase().replace(DEFAULT_PORT, '$1$2'), path: `/${path}`, query };
}

export function isRandomWord(word: string): boolean {
  return (
    word.length >= 12 && looksRandom(word) && (/\d/.test(word) || /(?:[A-Z]{2}[a-z].*){2}/.test(word.slice(0, 200)))
  );
}

function templateOf(segment: string): string {
  if (segment.includes('{{secret:')) return '{token}';
  if (segment.length > MAX_SEGMENT_LENGTH || (/.(?:@|%40).+\.[a-z]{2,}$/i.test(segment) && !/@\dx\./.test(segment)))
    return '{id}';
  if (!/[\dA-Z]/.test(segment) || /^\{\w+\}$/.test(segment)) return segment;
  const extension = EXTENSION.exec(segment)?.[0] ?? '';
  const stem = segment.slice(0, segment.length - extension.length);
  if (/^\d{4}-\d\d-\d\d$/.test(stem)) return `{date}${extension}`;
  if (WHOLE_ID.test(stem)) return `{id}${extension}`;
  const [, bundle, hash = ''] = /^\.(?:m?js|css|min)/.test(extension) ? (/^(.+[.-])(\w{8,})$/.exec(stem) ?? []) : [];
  if (bundle !== undefined && /\d/.test(hash)) return `${bundle}{hash}${extension}`;
  const prefix = NUMBERED.exec(stem)?.[1];
  if (prefix !== undefined) return `${prefix}{id}${extension}`;
  return isRandomWord(stem) ? `{id}${extension}` : segment;
}

export function pathSegments(path: string): string[] {
  const filePath = BEFORE_FILE_PATH.exec(path);
  const head =
    filePath && path.indexOf('/', 1) < filePath.index ? path.slice(0, filePath.index + filePath[0].length) : path;
  const segments = head
    .slice(1)
    .replace(/;[^/]*/g, '')
    .split('/', MAX_SEGMENTS + 1);
  return head === path && segments.length <= MAX_SEGMENTS ? segments : [...segments.slice(0, MAX_SEGMENTS), '{path}'];
}

/** Puts a placeholder for each segment that is a value by its looks alone. */
export function templateSegments(path: string): string[] {
  return pathSegments(path).map((segment, index, all) => {
    const isVersion = /^\d$/.test(segment) && index < all.length - 1 && (index === 0 || all[index - 1] === 'api');
    return isVersion ? segment : templateOf(segment);
  });
}
