import { type Header, headerValues } from '../exchange.ts';
import type { MaskedMessage } from '../masked-exchange.ts';
import { bodySlots } from '../secrets/body-slots.ts';
import { slotValue } from '../secrets/slot.ts';
import { type Json, jsonType, parseExactJson, pathStep, showJson } from '../select/json.ts';

const MAX_FIELDS = 300;
const MAX_DEPTH = 8;
const ITEMS_READ = 3;

/** One named value of a message. */
export interface Field {
  place: string;
  name: string;
  value: string;
  /** Known only for JSON. */
  type?: string;
}

function* leaves(value: Json, name: string, depth: number): Generator<Field> {
  const isLeaf = typeof value !== 'object' || value === null;
  if (isLeaf || depth >= MAX_DEPTH || Object.keys(value).length === 0) {
    yield { place: 'json', name, type: jsonType(value), value: isLeaf ? showJson(value) : '' };
  } else if (Array.isArray(value)) {
    for (const item of value.slice(0, ITEMS_READ)) yield* leaves(item, `${name}[*]`, depth + 1);
  } else {
    for (const [key, item] of Object.entries(value)) yield* leaves(item, name + pathStep(key), depth + 1);
  }
}

/** The first few hundred values of a JSON, form, multipart or XML body. JSON values are named by their path. */
export function bodyFields(message: Pick<MaskedMessage, 'headers' | 'text'>): Field[] {
  const text = message.text() ?? '';
  const json = /^\s*[{[]/.test(text) ? parseExactJson(text) : undefined;
  const fields =
    json === undefined
      ? Iterator.from(bodySlots(message.headers, text)).map((slot): Field => {
          const [kind, ...name] = slot.place.split(' ');
          return kind === 'file'
            ? { place: 'file', name: name.join(' '), value: '' }
            : { place: 'body', name: name.join(' '), value: slotValue(text, slot) };
        })
      : leaves(json, '$', 0);
  return fields.take(MAX_FIELDS).toArray();
}

export function queryFields(query: string): Field[] {
  return Array.from(new URLSearchParams(query), ([name, value]) => ({ place: 'query', name, value }));
}

export function cookieFields(headers: readonly Header[]): Field[] {
  return headerValues(headers, 'cookie')
    .flatMap((line) => line.split(';'))
    .map((pair) => {
      const [name = '', ...value] = pair.trim().split('=');
      return { place: 'cookie', name, value: value.join('=') };
    });
}
