import { fromByteString, toByteString } from '../body-text.ts';
import type { Bytes, Header, HttpRequest } from '../exchange.ts';
import { carriedConcerns, type Concern, describe, judge, type Use } from './concerns.ts';
import { handleFor, handlesIn, UNKEPT_ID } from './handle.ts';
import { originOf } from './head-slots.ts';
import { allParts, type Part, splitRequest, type Stretch, withStretches } from './request-parts.ts';
import { jsonEscape, SYNTAXES } from './slot.ts';
import type { Vault } from './vault.ts';

const MAX_SHOWN_LENGTH = 120;
const encoder = new TextEncoder();

function unknownHandle(id: number): Error {
  const cause = id === UNKEPT_ID ? 'stands for a value that was not kept' : 'is not a known secret';
  return new Error(`${handleFor(id)} ${cause}. Use a handle that appears in this engagement's traffic.`);
}

function plantedKey(id: number, { place }: Stretch): string {
  return `${id} ${place}`;
}

/** Handle-like text in a captured request came from the page, not from the agent. */
function plantedHandles(parts: readonly Part[]): Set<string> {
  const planted = new Set<string>();
  for (const part of parts) {
    for (const [{ id }, stretch] of withStretches(part, handlesIn(part.text))) planted.add(plantedKey(id, stretch));
  }
  return planted;
}

/** `lead` is what precedes the handle in its stretch: a quote there opens a string of nested JSON or GraphQL. */
function encodeFor({ syntax }: Stretch, lead: string, value: string): string {
  const isNested = (syntax === 'json' || syntax === 'form') && /(?:"|%22)$/.test(lead);
  return SYNTAXES[syntax].encode(isNested ? jsonEscape(value) : value);
}

function bodyBytes(text: string, isBinary: boolean): Bytes {
  return isBinary ? fromByteString(text) : encoder.encode(text);
}

/**
 * Puts real values in place of a request's handles, and lists each use that has to ask the tester. For a replay,
 * `request` is the real `original` with edits, and the secrets that it carries over are judged too.
 */
export function resolveHandles(
  vault: Vault,
  request: HttpRequest,
  original?: HttpRequest,
): { request: HttpRequest; concerns: string[] } {
  const { registry, lens } = vault;
  const parts = splitRequest(request);
  const originalParts = original ? allParts(splitRequest(original)) : [];
  const planted = plantedHandles(originalParts);
  const uses: Use[] = [];

  const resolve = (part: Part, finish: (value: string, id: number) => string = (value) => value): string => {
    let resolved = '';
    let from = 0;
    for (const [{ id, start, end }, stretch] of withStretches(part, handlesIn(part.text))) {
      if (planted.has(plantedKey(id, stretch))) continue;
      const secret = registry.get(id);
      if (!secret) throw unknownHandle(id);
      uses.push({ secret, stretch, isWhole: start === stretch.start && end === stretch.end });
      const lead = part.text.slice(Math.max(stretch.start, start - 3), start);
      resolved += part.text.slice(from, start) + finish(encodeFor(stretch, lead, secret.value), id);
      from = end;
    }
    return resolved + part.text.slice(from);
  };
  const oneLine = (value: string, id: number): string => {
    if (/[\r\n]/.test(value)) throw new Error(`${handleFor(id)} holds a line break, so it cannot go into a header.`);
    return value;
  };

  const url = resolve(parts.url);
  const headers = parts.headers.map(([name, value]): Header => [resolve(name, oneLine), resolve(value, oneLine)]);
  const text = resolve(parts.body, (value) => (parts.isBinary ? toByteString(encoder.encode(value)) : value));
  const body = text === parts.body.text ? request.body : { ...request.body, bytes: bodyBytes(text, parts.isBinary) };

  const origin = originOf(request.url);
  if (origin === undefined || origin !== originOf(url)) {
    throw new Error('The URL has no valid host. Write it in full, and keep handles out of its scheme, host and port.');
  }
  const concerns = uses.flatMap((use) => judge(use, origin) ?? []);
  const carried: Iterable<Concern> = original
    ? carriedConcerns(
        registry,
        { parts: originalParts, origin: originOf(original.url) },
        { parts: allParts(parts), origin },
      )
    : [];
  const show = (name: string): string => lens.text(name).slice(0, MAX_SHOWN_LENGTH);
  const sentences = new Set([...concerns, ...carried].map((concern) => describe(concern, origin, show)));
  return { request: { ...request, url, headers, body }, concerns: [...sentences] };
}
