import { CURL_START, parseCurl, type Pasted } from './parse-curl.ts';
import { parseRaw, REQUEST_LINE } from './parse-raw.ts';
import { unfenced } from './unfenced.ts';

const MAX_CHARACTERS = 16 * 1024 * 1024;

/** Whether pasted text is a whole request, and not a piece of one such as a URL. */
export function looksLikeRequest(text: string): boolean {
  const start = unfenced(text).trimStart();
  return CURL_START.test(start) || REQUEST_LINE.test(start);
}

/** Reads a curl command or raw HTTP. `currentUrl` supplies what raw HTTP leaves out: the scheme, and even the host. */
export function parseRequest(text: string, currentUrl?: string): Pasted {
  if (text.length > MAX_CHARACTERS) throw new Error('That is too long to paste: the limit is 16 MiB.');
  const start = unfenced(text).trimStart();
  if (CURL_START.test(start)) return parseCurl(start.includes('\n') ? start : start.replaceAll('\r', '\n'));
  if (REQUEST_LINE.test(start)) return parseRaw(start, currentUrl);
  throw new Error('Paste a curl command, or raw HTTP that starts with a line such as "GET /path HTTP/1.1".');
}
