import { JSONPathEnvironment, type JSONPathQuery } from 'json-p3';
import { errorMessage } from '../errors.ts';
import { Effort } from './effort.ts';
import { type Json, parseExactJson, parseJson, pathStep, showJson } from './json.ts';

const MAX_STEPS = 1_000_000;

/** What a path or a selector found. Each match is turned into text only if it is shown. */
export interface Selection {
  count: number;
  at(index: number): { label: string; text: string };
}

function compile(path: string): JSONPathQuery {
  const environment = new JSONPathEnvironment({ maxRecursionDepth: 100 });
  // These two run a backtracking regular expression.
  environment.functionRegister.delete('match');
  environment.functionRegister.delete('search');
  try {
    return environment.compile(path.startsWith('$') ? path : `$${/^[.[]/.test(path) ? '' : '.'}${path}`);
  } catch (cause) {
    const examples = '$.items[0].id, $..email or $.items[?@.price>10]';
    throw new Error(`Bad JSON path: ${errorMessage(cause)}. Write it like ${examples}. To find text, use match.`, {
      cause,
    });
  }
}

/** Every step of a query reads the document, so charging for reads bounds any query. */
function metered(root: Json, effort: Effort): Json {
  const handler: ProxyHandler<Extract<Json, object>> = {
    get: (target, key) => {
      effort.spend();
      return wrap(Reflect.get(target, key));
    },
    getOwnPropertyDescriptor: (target, key) => {
      effort.spend();
      return Reflect.getOwnPropertyDescriptor(target, key);
    },
  };
  const wrap = (value: Json): Json => {
    if (typeof value === 'string') effort.spend(value.length >> 10);
    return typeof value === 'object' && value !== null ? new Proxy(value, handler) : value;
  };
  return wrap(root);
}

export function selectJson(text: string, path: string): Selection {
  const query = compile(path.trim());
  const root = parseJson(text);
  if (root === undefined) throw new Error('This body is not JSON. Use selector, match or offset instead.');
  const effort = new Effort(MAX_STEPS, 'That path takes too much work on this body. Name more of it, or use match.');
  const places = Array.from(query.lazyQuery(metered(root, effort)), ({ location }) => location);
  const exact = parseExactJson(text) ?? null;
  return {
    count: places.length,
    at: (index) => {
      const place = places[index] ?? [];
      const value = place.reduce<Json>((parent, key) => Reflect.get(Object(parent), key), exact);
      return { label: `$${place.map(pathStep).join('')}`, text: showJson(value) };
    },
  };
}
