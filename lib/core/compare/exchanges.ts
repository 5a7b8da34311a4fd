import type { Header } from '../exchange.ts';
import type { MaskedExchange, MaskedMessage } from '../masked-exchange.ts';
import { type Json, jsonType, parseExactJson, pathStep, showJson } from '../select/json.ts';
import { splitUrl } from '../site-map/template.ts';
import { diffLines } from './line-diff.ts';
import { blankedKinds, isVolatile, steady } from './volatile.ts';

const MAX_DEPTH = 64;
const MAX_KEPT = 5000;
const MAX_CHARACTERS = 4 * 1024 * 1024;

/** A side is `undefined` where it lacks the thing. */
export interface Difference {
  where: string;
  before: string | undefined;
  after: string | undefined;
}

export class Comparison {
  /** The first few thousand. */
  readonly differences: Difference[] = [];
  count = 0;
  /** What differs too, but would between any two requests. */
  readonly setAside = new Set<string>();

  add(where: string, before: string | undefined, after: string | undefined): void {
    if (before !== after && this.count++ < MAX_KEPT) this.differences.push({ where, before, after });
  }

  /** A value that only one side has is a difference, whatever its name. */
  field(where: string, before: string | undefined, after: string | undefined, header?: string): void {
    if (before === after) return;
    const both = before !== undefined && after !== undefined;
    const isNoise =
      both && (isVolatile(header ?? where, header !== undefined) || steady(before, where) === steady(after, where));
    if (isNoise) this.setAside.add(where.replace(/\[\d+\]/g, '[*]'));
    else this.add(where, before, after);
  }

  pairs(label: string, before: Iterable<Header>, after: Iterable<Header>): void {
    const [left, right] = [before, after].map((pairs) => Map.groupBy(pairs, ([name]) => name));
    for (const name of new Set([...(left?.keys() ?? []), ...(right?.keys() ?? [])])) {
      const [a, b] = [left, right].map((side) =>
        side
          ?.get(name)
          ?.map(([, value]) => value)
          .join(', '),
      );
      this.field(`${label} ${name}`, a, b, label.endsWith('header') ? name : undefined);
    }
  }

  json(where: string, before: Json | undefined, after: Json | undefined, depth = 0): void {
    if (before === after) return;
    const bothHold =
      before &&
      after &&
      typeof before === 'object' &&
      typeof after === 'object' &&
      jsonType(before) === jsonType(after);
    if (!bothHold || depth > MAX_DEPTH) {
      const [a, b] = [before, after].map((value) => (value === undefined ? undefined : showJson(value)));
      return typeof before === typeof after ? this.field(where, a, b) : this.add(where, a, b);
    }
    const [left, right] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    for (const key of new Set([...left.keys(), ...right.keys()])) {
      const [a, b] = [left.get(key), right.get(key)];
      if (a !== b) this.json(where + pathStep(Array.isArray(before) ? Number(key) : key), a, b, depth + 1);
    }
  }

  /** Markup is split between its tags too, since a whole page is often one line. */
  text(where: string, before: string, after: string): void {
    const [left = [], right = []] = [before, after].map((text) =>
      text
        .split(/\r?\n|(?<=>)(?=<)/)
        .map((line) => line.trim())
        .filter(Boolean),
    );
    const counted = this.count + this.setAside.size;
    for (const row of diffLines(
      left.map((line) => steady(line)),
      right.map((line) => steady(line)),
    ).rows) {
      const [a, b] = [row.left && left[row.left.number - 1], row.right && right[row.right.number - 1]];
      if (row.changed) this.add(where, a, b);
      else if (a !== b)
        for (const kind of blankedKinds(row.left?.text ?? '')) this.setAside.add(`${kind} in the ${where}`);
    }
    if (counted === this.count + this.setAside.size) this.add(where, 'the same text', 'other white space');
  }

  body(part: string, before: MaskedMessage, after: MaskedMessage): void {
    const [left, right] = [before.text(), after.text()];
    if (left === undefined || right === undefined) {
      const [a, b] = [before, after].map((side) =>
        side.text() === undefined ? `${side.size} binary bytes, sha256 ${side.sha256().slice(0, 16)}` : 'text',
      );
      return this.add(`${part} body`, a, b);
    }
    if (left === right) return;
    if (Math.max(left.length, right.length) > MAX_CHARACTERS)
      return this.add(`${part} body (over 4 MiB, so only where it first differs)`, left, right);
    const [a, b] = [parseExactJson(left), parseExactJson(right)];
    if (a !== undefined && b !== undefined) return this.json(`${part} $`, a, b);
    if (![before, after].every(({ mediaType }) => mediaType.endsWith('urlencoded')))
      return this.text(`${part} body`, left, right);
    this.pairs(`${part} field`, new URLSearchParams(left), new URLSearchParams(right));
  }

  headers(part: string, before: MaskedMessage, after: MaskedMessage): void {
    const [a = [], b = []] = [before, after].map(({ headers }) => headers.flatMap(comparable));
    this.pairs(`${part} header`, a, b);
  }
}

/** Each cookie stands alone, so that one which rotates does not hide another that matters. */
function comparable([name, value]: Header): Header[] {
  const lower = name.toLowerCase();
  if (lower !== 'cookie' && lower !== 'set-cookie') return lower.startsWith(':') ? [] : [[lower, value]];
  return (lower === 'cookie' ? value.split(';') : [value]).map((cookie) => {
    const [key = '', ...rest] = cookie.trim().split('=');
    return [`${lower} ${key}`, rest.join('=')];
  });
}

/** Works on masked text alone, so two secrets are the same exactly when their handles are. */
export function compareExchanges(
  before: MaskedExchange,
  after: MaskedExchange,
): Record<'request' | 'response', Comparison> {
  const [request, response] = [new Comparison(), new Comparison()];
  const [left, right] = [splitUrl(before.request.url), splitUrl(after.request.url)];
  request.add('method', before.request.method, after.request.method);
  request.add('origin', left.origin, right.origin);
  request.add('path', left.path, right.path);
  request.pairs('query', new URLSearchParams(left.query), new URLSearchParams(right.query));
  request.body('request', before.request, after.request);
  request.headers('request', before.request, after.request);

  const [a, b] = [before, after].map((side) =>
    String(side.response?.status ?? `failed: ${side.error ?? 'no response'}`),
  );
  response.add('status', a, b);
  if (before.response && after.response) {
    response.headers('response', before.response, after.response);
    response.body('response', before.response, after.response);
  }
  return { request, response };
}
