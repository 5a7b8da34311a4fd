import { bodyText } from '../body-text.ts';
import {
  type Header,
  type HttpRequest,
  type HttpResponse,
  mediaType,
  type Message,
  type NewExchange,
  type StreamMessage,
} from '../exchange.ts';
import { bodySlots } from './body-slots.ts';
import { findInBody, findInHeader, findInText, findInUrl } from './find.ts';
import type { Finding } from './finding.ts';
import { headerSlots, originOf, urlSlots } from './head-slots.ts';
import type { Author } from './randomness.ts';
import type { Registry } from './registry.ts';
import type { Repeats } from './repeats.ts';
import type { Secret } from './secret.ts';
import { type Slot, slotValue } from './slot.ts';

const MAX_SLOTS = 20_000;

/** Places that show where a secret has been seen, and that no handle resolves to by themselves. */
const SEEN = 'seen';
export const HANDED_OUT = 'response';

interface Reading {
  text: string;
  findings: readonly Finding[];
  slots: Iterable<Slot>;
}

type RecordUse = (secret: Secret | undefined, place: string) => void;

function useRecorder(registry: Registry, origin: string | undefined): RecordUse {
  return (secret, place) => {
    if (secret && origin !== undefined) registry.addUse(secret, { origin, place });
  };
}

function readRequest(request: HttpRequest, freshHeaders: readonly Header[]): Reading[] {
  const { url, headers } = request;
  const readings: Reading[] = [{ text: url, findings: findInUrl(url).all, slots: urlSlots(url) }];
  for (const header of freshHeaders)
    readings.push({ text: header[1], findings: findInHeader(header).all, slots: headerSlots(header) });
  const text = bodyText(request);
  if (text) readings.push({ text, findings: findInBody(headers, text).all, slots: bodySlots(headers, text) });
  return readings;
}

function learnPlaces(registry: Registry, { text, findings, slots }: Reading, record: RecordUse): void {
  const starts = findings.length > 0 ? new Set(findings.map(({ start }) => start)) : undefined;
  const placed: Secret[] = [];
  let count = 0;
  for (const slot of slots) {
    if (count++ >= MAX_SLOTS) break;
    const secret = registry.withValue(slotValue(text, slot));
    // `user=admin` says nothing of where a password that happens to be `admin` may go.
    if (!secret || !(secret.byValue || starts?.has(slot.start))) continue;
    record(secret, slot.place);
    placed.push(secret);
  }
  if (findings.length === 0) return;
  const isPlaced = new Set(placed);
  for (const { value } of findings) {
    const secret = registry.withValue(value);
    if (secret && !isPlaced.has(secret)) record(secret, SEEN);
  }
}

function valuesOf(readings: readonly Reading[]): Set<string> {
  const values = new Set<string>();
  for (const { text, findings, slots } of readings) {
    for (const { value } of findings) values.add(value);
    for (const slot of Iterator.from(slots).take(MAX_SLOTS)) values.add(slotValue(text, slot));
  }
  return values;
}

function placeInResponse({ kind }: Finding): string {
  return kind === 'password' ? SEEN : HANDED_OUT;
}

function learnResponse(
  registry: Registry,
  response: HttpResponse,
  freshHeaders: readonly Header[],
  authorOf: (finding: Finding) => Author,
  record: RecordUse,
  isRepeat: (text: string) => boolean,
): void {
  const learn = (findings: readonly Finding[], placeOf: (finding: Finding) => string): void => {
    registry.keep(findings, authorOf);
    for (const finding of findings) {
      // An echo of what the agent sent makes nothing legitimate.
      if (authorOf(finding) !== 'agent') record(registry.withValue(finding.value), placeOf(finding));
    }
  };
  const cookies: Finding[] = [];
  const others: Finding[] = [];
  for (const header of freshHeaders) {
    for (const finding of findInHeader(header).all) {
      (finding.label.startsWith('cookie ') && /^set-cookie$/i.test(header[0]) ? cookies : others).push(finding);
    }
  }
  learn(cookies, ({ label }) => label);
  learn(others, placeInResponse);
  const text = bodyText(response);
  if (text && !isRepeat(text)) learn(findInBody(response.headers, text).all, placeInResponse);
}

/** `isGenerated` says that a job filled values in. A word list in a password field is not the tester's passwords. */
export function learnExchange(
  registry: Registry,
  { source, request, response }: NewExchange,
  repeats: Repeats,
  isGenerated: boolean,
): void {
  const origin = originOf(request.url);
  const record = useRecorder(registry, origin);
  const author = source === 'agent' ? 'agent' : isGenerated ? 'unknown' : 'tester';
  const isTesters = author === 'tester';
  const fresh = (side: string, { headers }: Message): readonly Header[] =>
    isTesters ? repeats.freshHeaders(`${side} ${origin}`, headers, registry.revision) : headers;
  const readings = readRequest(request, fresh('to', request));
  for (const { findings } of readings) registry.keep(findings, () => author);
  if (isTesters) for (const reading of readings) learnPlaces(registry, reading, record);
  if (!response) return;
  const sent = isTesters ? undefined : valuesOf(readings);
  const authorOf = ({ value }: Finding): Author => (sent?.has(value) ? 'agent' : 'target');
  learnResponse(
    registry,
    response,
    fresh('from', response),
    authorOf,
    record,
    (text) => isTesters && repeats.isRepeat(() => `${mediaType(response.headers)} ${request.url}`, text),
  );
}

export function learnMessage(registry: Registry, url: string, { direction, body }: StreamMessage): void {
  const findings = findInText(bodyText({ headers: [], body }) ?? '').all;
  const record = useRecorder(registry, originOf(url));
  registry.keep(findings, () => (direction === 'sent' ? 'tester' : 'target'));
  for (const finding of findings) {
    record(registry.withValue(finding.value), direction === 'sent' ? SEEN : placeInResponse(finding));
  }
}
