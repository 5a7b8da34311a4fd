import { kindOfName } from '../secrets/names.ts';
import type { Effort } from '../select/effort.ts';
import { bodyFields } from '../site-map/fields.ts';
import { operationInBody } from '../site-map/operation.ts';
import type { Parameter } from '../site-map/route.ts';
import { type Fields, fieldsOf, listOf, type Reading, type Stated, textOf } from './loose.ts';

const MAX_FOLDER_DEPTH = 50;
const VARIABLE = /\{\{([^{}]{1,100})\}\}/g;
/** The headers of any request, which say nothing of the endpoint. */
const COMMON_HEADER = /^(?:accept.*|content-(?:type|length)|user-agent|host|connection|cache-control)$/i;

class PostmanReader {
  readonly operations: Stated[] = [];
  readonly credentials = new Set<string>();
  readonly #variables = new Map<string, string>();
  readonly #effort: Effort;

  constructor(effort: Effort) {
    this.#effort = effort;
  }

  read(item: Fields, depth: number): void {
    this.#effort.spend();
    if (depth > MAX_FOLDER_DEPTH) throw new Error(`Its folders nest more than ${MAX_FOLDER_DEPTH} deep.`);
    for (const { key, value, isCredential } of this.#pairs(item.variable ?? item.variables)) {
      if (!isCredential) this.#variables.set(key, value);
    }
    const request = typeof item.request === 'string' ? { url: item.request } : fieldsOf(item.request);
    for (const auth of [fieldsOf(item.auth), fieldsOf(request.auth)]) {
      const given = auth[textOf(auth.type)];
      // Version 2.1 lists what 2.0 keeps in an object.
      const settings = Array.isArray(given)
        ? given
        : Object.entries(fieldsOf(given)).map(([key, value]) => ({ key, value }));
      for (const { key, value } of this.#pairs(settings))
        if (key === 'value' || key === 'username') this.credentials.add(value);
    }
    if (request.url) this.operations.push(this.#operation(request, textOf(item.name)));
    for (const child of listOf(item.item)) this.read(fieldsOf(child), depth + 1);
  }

  /** Notes each credential among them. */
  #pairs(list: unknown): { key: string; value: string; isCredential: boolean }[] {
    return listOf(list).map((pair) => {
      this.#effort.spend();
      const fields = fieldsOf(pair);
      const [key, value] = [textOf(fields.key ?? fields.id), textOf(fields.value)];
      const isCredential = fields.type === 'secret' || (kindOfName(key) !== undefined && !value.startsWith('http'));
      if (isCredential) this.credentials.add(value.replace(/^(?:Bearer|Basic) /i, ''));
      return { key, value, isCredential };
    });
  }

  #fill(text: string): string {
    return text.replace(VARIABLE, (variable, name: string) => {
      const value = this.#variables.get(name) || variable;
      this.#effort.spend(1 + (value.length >> 4));
      return value;
    });
  }

  #operation(request: Fields, summary: string): Stated {
    const url = fieldsOf(request.url);
    const joined = (part: unknown, separator: string): string => [part].flat().map(textOf).join(separator);
    const built = `${url.protocol ? `${textOf(url.protocol)}://` : ''}${joined(url.host, '.')}${url.port ? `:${textOf(url.port)}` : ''}/${joined(url.path, '/')}`;
    const written = (textOf(request.url) || textOf(url.raw) || built).trim();
    this.#effort.spend(written.length >> 4);
    // Only the server's part is filled in. A variable further on is a parameter, and its value is nobody's business.
    const [, server = '', rest = ''] = /^((?:[^/?]*:\/\/)?[^/?]*)([^]*)/.exec(written) ?? [];
    const filled = this.#fill(this.#fill(server));
    const base = filled.includes('{{') ? '' : filled === '' || filled.includes('://') ? filled : `http://${filled}`;
    const path = rest.replace(VARIABLE, '{$1}').replace(/\/:([a-z_]\w*)/gi, '/{$1}');

    const body = fieldsOf(request.body);
    const named = (place: string, list: unknown): Parameter[] =>
      this.#pairs(list).map(({ key }) => ({ place, name: key, type: '' }));
    const raw =
      body.mode === 'graphql' ? JSON.stringify({ query: textOf(fieldsOf(body.graphql).query) }) : textOf(body.raw);
    this.#effort.spend(raw.length >> 4);
    const json = raw.replace(VARIABLE, '0');
    const fields = bodyFields({ headers: [], text: () => json });
    this.#pairs(fields.map(({ name, value }) => ({ key: name, value: value.replace(/^"|"$/g, '') })));
    return {
      method: textOf(request.method).toUpperCase() || 'GET',
      base,
      path,
      operation: operationInBody(path, '', json),
      summary,
      parameters: [
        ...named('query', url.query),
        ...named('header', request.header).filter(({ name }) => !COMMON_HEADER.test(name)),
        ...named('body', body[textOf(body.mode)]),
        ...fields.map(({ place, name, type = '' }) => ({ place, name, type })),
      ],
    };
  }
}

export function readPostman(collection: Fields, effort: Effort): Reading {
  const reader = new PostmanReader(effort);
  reader.read(collection, 0);
  return {
    format: 'Postman',
    operations: reader.operations,
    notes: new Set(),
    sampled: true,
    credentials: [...reader.credentials],
  };
}
