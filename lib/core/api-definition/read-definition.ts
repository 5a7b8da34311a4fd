import { CORE_SCHEMA, load, mergeTag, YAMLException } from 'js-yaml';
import { unfenced } from '../editor/unfenced.ts';
import { Effort } from '../select/effort.ts';
import { isRecord, parseJson } from '../select/json.ts';
import type { Endpoint } from '../site-map/route.ts';
import { type Origin, toEndpoints } from './endpoints.ts';
import { readIntrospection, readSchemaLanguage } from './graphql.ts';
import { fieldsOf, type Reading } from './loose.ts';
import { readOpenApi } from './openapi.ts';
import { readPostman } from './postman.ts';

const MAX_CHARACTERS = 20 * 1024 * 1024;
const MAX_STEPS = 3_000_000;
const MAX_OPERATIONS = 20_000;
const NOT_A_DEFINITION =
  'This is not an API definition: OpenAPI 2 or 3, a Postman 2 collection, or a GraphQL schema or introspection result.';

const OPENAPI_KEY = /(?:^|[{,])[ \t]{0,40}["']?(?:openapi|swagger)["']? {0,8}:/m;
const ROOT_TYPE = /^[ \t]{0,40}(?:extend )?(?:type\s{1,8}(?:Query|Mutation|Subscription)\b|schema\s{0,8}[{@])/m;

export interface Definition {
  format: string;
  endpoints: Endpoint[];
  notes: string[];
}

/** An alias is shared and never copied, so a document cannot grow here. Walking it is what `Effort` bounds. */
function parseYaml(text: string): unknown {
  try {
    // A handle would read as a mapping.
    return load(text.replace(/\{\{secret:\d+\}\}/g, 'masked'), { schema: CORE_SCHEMA.withTags(mergeTag), json: true });
  } catch (cause) {
    // The parser's own message quotes the text.
    const line = cause instanceof YAMLException && cause.mark ? ` at line ${cause.mark.line + 1}` : '';
    throw new Error(`This definition is not valid JSON or YAML${line}. Check that it is whole.`, { cause });
  }
}

function read(text: string): Reading {
  const effort = new Effort(MAX_STEPS, 'This definition repeats its parts too often to be read. Import it in parts.');
  const json = parseJson(text);
  const isBroken = /"(?:item|__schema)" ?:/.test(text);
  if (json === undefined && !OPENAPI_KEY.test(text) && !isBroken) {
    if (ROOT_TYPE.test(text)) return readSchemaLanguage(text);
    throw new Error(NOT_A_DEFINITION);
  }
  const root = fieldsOf(json ?? parseYaml(text));
  if (root.openapi ?? root.swagger) return readOpenApi(root, effort);
  const collection = fieldsOf(root.collection ?? root);
  if (Array.isArray(collection.item) && collection.info) return readPostman(collection, effort);
  const schema = fieldsOf(root.data ?? root).__schema;
  if (isRecord(schema)) return readIntrospection(schema, effort);
  throw new Error(NOT_A_DEFINITION);
}

/** Fetches nothing. It keeps names and types, and none of the examples, variables or credentials. */
export function readDefinition(text: string, from: Origin = {}): Definition {
  if (text.length > MAX_CHARACTERS) throw new Error('An API definition can have at most 20 MiB. Import it in parts.');
  const reading = read(unfenced(text).replace(/^\uFEFF/, ''));
  const { format, operations, notes } = reading;
  if (operations.length > MAX_OPERATIONS)
    throw new Error(`It has more than ${MAX_OPERATIONS} operations. Import it in parts.`);
  if (operations.length === 0) throw new Error([`This ${format} definition has no endpoints.`, ...notes].join(' '));
  const endpoints = toEndpoints(reading, from);
  return { format, endpoints, notes: [...notes] };
}
