import { kindOfName } from '../secrets/names.ts';
import type { Effort } from '../select/effort.ts';
import { pathStep } from '../select/json.ts';
import type { Parameter } from '../site-map/route.ts';
import { type Fields, fieldsOf, listOf, MAX_PARAMETERS, type Reading, type Stated, textOf } from './loose.ts';

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query'];
const MAX_REFERENCE_HOPS = 20;
const MAX_SCHEMA_DEPTH = 4;

class OpenApiReader {
  readonly notes = new Set<string>();
  readonly #root: Fields;
  readonly #effort: Effort;
  /** Many operations share one schema. */
  readonly #bodies = new Map<Fields, Parameter[]>();

  constructor(root: Fields, effort: Effort) {
    this.#root = root;
    this.#effort = effort;
  }

  operations(): Stated[] {
    return Object.entries(fieldsOf(this.#root.paths)).flatMap(([path, given]) => {
      const item = this.#resolve(given);
      const methods = path.startsWith('x-') ? [] : METHODS.filter((method) => item[method]);
      return methods.map((method): Stated => {
        const operation = fieldsOf(item[method]);
        const parameters = [...listOf(item.parameters), ...listOf(operation.parameters)];
        return {
          method: method.toUpperCase(),
          base: this.#base([operation, item, this.#root]),
          path,
          summary: textOf(operation.summary) || textOf(operation.operationId),
          parameters: [
            ...parameters.flatMap((parameter) => this.#parameter(this.#resolve(parameter))),
            ...this.#requestBody(this.#resolve(operation.requestBody)),
            ...this.#security(operation.security ?? this.#root.security),
          ],
        };
      });
    });
  }

  #resolve(value: unknown): Fields {
    let fields = fieldsOf(value);
    for (let hop = 0; hop < MAX_REFERENCE_HOPS; hop++) {
      const reference = fields.$ref;
      this.#effort.spend(1 + (textOf(reference).length >> 6));
      if (typeof reference !== 'string') return fields;
      if (!reference.startsWith('#/')) {
        this.notes.add('References to other files were not followed, so some endpoints or parameters may be missing.');
        break;
      }
      const keys = reference.slice(2).replace(/%7B/gi, '{').replace(/%7D/gi, '}').replaceAll('%20', ' ').split('/');
      const target = keys.reduce<unknown>(
        (at, key) => Reflect.get(Object(at), key.replaceAll('~1', '/').replaceAll('~0', '~')),
        this.#root,
      );
      fields = fieldsOf(target);
    }
    return {};
  }

  /** The nearest list of servers wins. */
  #base(owners: readonly Fields[]): string {
    const { swagger, host, basePath, schemes } = this.#root;
    if (swagger !== undefined) {
      const scheme = listOf(schemes).includes('http') && !listOf(schemes).includes('https') ? 'http' : 'https';
      return (textOf(host) && `${scheme}://${textOf(host)}`) + textOf(basePath);
    }
    const servers = owners.map((owner) => listOf(owner.servers)).find((list) => list.length > 0) ?? [];
    if (servers.length > 1) this.notes.add('Where several servers are listed, the first was used.');
    const { url, variables } = fieldsOf(servers[0]);
    return textOf(url).replace(/\{([^{}]*)\}/g, (placeholder, name: string) => {
      const value = textOf(fieldsOf(fieldsOf(variables)[name]).default);
      this.#effort.spend(1 + (value.length >> 4));
      return kindOfName(name) ? placeholder : value || placeholder;
    });
  }

  #parameter(parameter: Fields): Parameter[] {
    const schema = this.#resolve(parameter.schema);
    if (parameter.in === 'body') return this.#body(schema);
    const place = parameter.in === 'formData' ? 'body' : textOf(parameter.in);
    const name = textOf(parameter.name);
    return name
      ? [{ place, name, type: typeOf({ type: parameter.type ?? schema.type }), required: parameter.required === true }]
      : [];
  }

  #requestBody({ content }: Fields): Parameter[] {
    const types = Object.keys(fieldsOf(content));
    this.#effort.spend(types.length);
    const type = types.find((name) => name.includes('json')) ?? types[0];
    if (type === undefined) return [];
    const fields = this.#body(this.#resolve(fieldsOf(fieldsOf(content)[type]).schema));
    if (type.includes('json')) return fields;
    return fields.map((field) => ({ ...field, place: 'body', name: field.name.replace(/^\$\.?/, '') || type }));
  }

  #body(schema: Fields): Parameter[] {
    const fields = this.#bodies.get(schema) ?? this.#leaves(schema, '$', false, []).take(MAX_PARAMETERS).toArray();
    this.#bodies.set(schema, fields);
    this.#effort.spend(fields.length >> 3);
    return fields;
  }

  *#leaves(schema: Fields, name: string, required: boolean, above: readonly Fields[]): Generator<Parameter> {
    const parts = [schema.allOf, schema.oneOf, schema.anyOf].flatMap(listOf);
    const properties = Object.entries(fieldsOf(schema.properties));
    this.#effort.spend(1 + parts.length + (properties.length >> 2));
    if (
      above.length > MAX_SCHEMA_DEPTH ||
      above.includes(schema) ||
      (parts.length + properties.length === 0 && !schema.items)
    ) {
      yield { place: 'json', name, type: typeOf(schema), required };
      return;
    }
    const chain = [...above, schema];
    if (schema.items) yield* this.#leaves(this.#resolve(schema.items), `${name}[*]`, required, chain);
    for (const part of parts) yield* this.#leaves(this.#resolve(part), name, required, chain);
    for (const [key, property] of properties) {
      this.#effort.spend(listOf(schema.required).length >> 4);
      yield* this.#leaves(this.#resolve(property), name + pathStep(key), listOf(schema.required).includes(key), chain);
    }
  }

  #security(requirements: unknown): Parameter[] {
    const schemes = fieldsOf(fieldsOf(this.#root.components).securitySchemes ?? this.#root.securityDefinitions);
    return listOf(requirements).flatMap((requirement) => {
      this.#effort.spend();
      return Object.keys(fieldsOf(requirement)).map((key): Parameter => {
        const { type, scheme, name, in: place } = this.#resolve(schemes[key]);
        if (type === 'apiKey') return { place: textOf(place), name: textOf(name), type: 'API key' };
        return { place: 'header', name: 'Authorization', type: textOf(scheme) || textOf(type) };
      });
    });
  }
}

function typeOf({ type, properties }: Fields): string {
  return textOf(Array.isArray(type) ? type[0] : type) || (properties ? 'object' : '');
}

export function readOpenApi(root: Fields, effort: Effort): Reading {
  const version = textOf(root.openapi ?? root.swagger).charAt(0);
  if (version !== '2' && version !== '3') throw new Error('Only versions 2 and 3 of OpenAPI can be read.');
  const reader = new OpenApiReader(root, effort);
  return { format: `OpenAPI ${version}`, operations: reader.operations(), notes: reader.notes };
}
