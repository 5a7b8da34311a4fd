import { Kind, parse } from 'graphql/language';
import { isRecord, parseJson } from '../select/json.ts';
import { isRandomWord } from './template.ts';

const SCRIPT = /\.(?:php\d?|aspx?|ashx|jsp|do|action|cgi|pl|cfm)$/i;
/** Parameters that choose what a request does. The vaguer ones count only on a script that serves many pages. */
const CHOOSER = /^(?:do|action|cmd|op)$/i;
const SCRIPT_CHOOSER = /^(?:do|act(?:ion)?|cmd|op|call|task|controller|module|mod|route|r|view|option|page|method)$/i;
const MAX_DOCUMENT_CHARACTERS = 200_000;
const MAX_NAMED = 8;
const MAX_REMEMBERED = 500;

/** An app sends the same few documents over and over. */
const remembered = new Map<string, string>();

function readDocument(document: string, wanted: string): string {
  try {
    const operations = parse(document, { noLocation: true }).definitions.filter(
      (node) => node.kind === Kind.OPERATION_DEFINITION,
    );
    const operation = operations.find(({ name }) => name?.value === wanted) ?? operations[0];
    if (!operation) return '';
    const fields = operation.selectionSet.selections.flatMap((node) =>
      node.kind === Kind.FIELD ? [node.name.value] : [],
    );
    const roots = [...new Set(fields)].slice(0, MAX_NAMED).join(' ');
    return [operation.operation, operation.name?.value, `{${roots}}`].filter(Boolean).join(' ');
  } catch {
    // Not GraphQL: plenty of APIs have a field called `query`.
    return '';
  }
}

/** `query Cart {cart viewer}`: the client's name for it, and the root fields, which are what a schema declares. */
function graphqlOperation(document: unknown, operationName: unknown): string {
  const name = typeof operationName === 'string' && /^\w{1,100}$/.test(operationName) ? operationName : '';
  const persisted = name && `operation ${name}`;
  if (typeof document !== 'string' || !document.includes('{') || document.length > MAX_DOCUMENT_CHARACTERS)
    return persisted;
  const key = `${name} ${document}`;
  const operation = remembered.get(key) ?? readDocument(document, name);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(key, operation);
  return operation || persisted;
}

function isName(value: unknown): value is string {
  return typeof value === 'string' && /^[a-z_][\w./:-]{0,60}$/i.test(value) && !isRandomWord(value);
}

/** From a query string or a form. */
export function operationInFields(path: string, encoded: string): string {
  if (encoded === '') return '';
  const fields = new URLSearchParams(encoded);
  const chooser = SCRIPT.test(path) ? SCRIPT_CHOOSER : CHOOSER;
  const choices = new Set<string>();
  for (const [field, given] of fields) {
    // A form's buttons are often named `do[save]`.
    const [, name = field, value = given] = /^(\w+)\[(\w+)\]$/.exec(field) ?? [];
    if (chooser.test(name) && isName(value) && choices.size < MAX_NAMED) choices.add(`${name}=${value}`);
  }
  return graphqlOperation(fields.get('query'), fields.get('operationName')) || [...choices].toSorted().join('&');
}

function operationInCall(call: unknown): string {
  if (!isRecord(call)) return '';
  return 'jsonrpc' in call && isName(call.method)
    ? `method=${call.method}`
    : graphqlOperation(call.query, call.operationName);
}

export function operationInBody(path: string, mediaType: string, body: string): string {
  if (mediaType === 'application/graphql') return graphqlOperation(body, undefined);
  if (!/^\s*[{[]/.test(body)) return mediaType.endsWith('urlencoded') ? operationInFields(path, body) : '';
  const calls = [parseJson(body)].flat().slice(0, MAX_NAMED);
  return [...new Set(calls.map(operationInCall))].filter(Boolean).join(' + ');
}

/** The operations that a schema would declare for this one: `query {cart}` and `query {viewer}`. */
export function declaredForms(operation: string): string[] {
  return Array.from(operation.matchAll(/(query|mutation|subscription)(?: \w+)? \{([\w ]+)\}/g)).flatMap(
    ([, kind, fields = '']) => fields.split(' ').map((field) => `${kind} {${field}}`),
  );
}

/** Finds the requests whose bodies are worth reading for an operation. */
export const OPERATION_CANDIDATES = String.raw`method:POST (path:graphql OR path:gql OR path:rpc OR path:.php OR path:.asp OR path:.ashx OR path:.jsp OR path:.do OR path:.cgi OR req.body:"\"query\"" OR req.body:jsonrpc)`;
