import { sha256 } from '@noble/hashes/sha2.js';
import { bodyText } from '../body-text.ts';
import { steady } from '../compare/volatile.ts';
import { type HttpResponse, mediaType } from '../exchange.ts';
import { parseJson } from '../select/json.ts';
import { readJson } from './read-json.ts';
import { readMarkup } from './read-markup.ts';
import type { Fact, Reading } from './reading.ts';

const MAX_READ_CHARS = 2_000_000;
const MOST_LINES = 20_000;
const CLOCK =
  /\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?|\b(?:\d+|an?) (?:second|minute|hour|day)s? ago|\bjust now\b|\b1[5-9]\d{8}(?:\d{3}|\.\d+)?\b/gi;

/** What a response says, in pieces that can be looked for in another. */
export interface Content extends Omit<Reading, 'facts'> {
  kind: 'json' | 'markup' | 'text' | 'file';
  /** By the fact's text with its times blanked, and for JSON by its key as well. */
  facts: Map<string, Fact>;
}

function read(response: HttpResponse): Reading & Pick<Content, 'kind'> {
  const whole = bodyText(response);
  const plain = (texts: readonly string[]): Reading => ({
    facts: texts.map((text) => ({ text, label: '', place: '', role: 'data' })),
    links: [],
  });
  if (whole === undefined) return { kind: 'file', ...plain([sha256(response.body.bytes).toHex()]) };
  const json = /^\s*(?:[{[]|\)\]\}|while|for)/.test(whole) ? parseJson(whole) : undefined;
  if (json !== undefined) return { kind: 'json', ...readJson(json) };
  const text = whole.slice(0, MAX_READ_CHARS);
  if (/html|xml/.test(mediaType(response.headers)) || /^\s*<[!a-z?]/i.test(text))
    return { kind: 'markup', ...readMarkup(text) };
  const lines = text.split('\n', MOST_LINES).map((line) => line.trim());
  return { kind: 'text', ...plain(lines.filter(Boolean)) };
}

const remembered = new WeakMap<HttpResponse, Content>();

export function contentOf(response: HttpResponse): Content {
  const known = remembered.get(response);
  if (known) return known;
  const { facts, ...rest } = read(response);
  const content: Content = { ...rest, facts: new Map() };
  for (const fact of facts) {
    const text = steady(fact.text.replace(/\s+/g, ' '), fact.label).replace(CLOCK, '<time>');
    if (!/[\p{L}\p{N}]/u.test(text.replace(/<(?:time|timing|one-time value)>/g, ''))) continue;
    const key = rest.kind === 'json' ? `${fact.label}=${text}` : text;
    // Words that stand both in the frame and in the content count as content.
    if (content.facts.get(key)?.role !== 'data') content.facts.set(key, fact);
  }
  remembered.set(response, content);
  return content;
}

export function dataOf({ facts }: Content): [key: string, fact: Fact][] {
  return [...facts].filter(([, { role }]) => role === 'data');
}

/** How much of one response's data stands in another, from 0 to 1. With no data to look for, it is 1. */
export function likeness(original: Content, other: Content): number {
  const data = dataOf(original);
  return data.length === 0 ? 1 : data.filter(([key]) => other.facts.has(key)).length / data.length;
}
