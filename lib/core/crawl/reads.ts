import { bodyText } from '../body-text.ts';
import { type HttpRequest, mediaType } from '../exchange.ts';
import { looksStateChanging, READ_METHODS } from '../request/routine.ts';
import { kindOfName, snakeCase } from '../secrets/names.ts';
import { bodyFields } from '../site-map/fields.ts';
import { operationInBody, operationInFields } from '../site-map/operation.ts';
import { splitUrl } from '../site-map/template.ts';

const READING = /(?:^|_)(?:q?search|find|filter|query|lookup|suggest(?:ions)?|autocomplete|results|get|fetch)(?:_|$)/;
/** Searches and filters can be kept, and a POST to a collection of them makes one. */
const KEEPING = /(?:^|_)(?:saved?|new|edit|store|alerts?|history|replace|import|sql|exec(?:ute)?|run)(?:_|$)/;
const METHOD_OVERRIDE = /^(?:x-(?:http-)?method(?:-override)?|_method)$/i;
const BUTTON_VALUE = /^(?:submit|button|btn|commit|intent|action|do|op|cmd|mode)$/i;

const saysChange = (words: string): boolean => looksStateChanging(`http://words/${encodeURIComponent(words)}`);

function postOnlyReads(request: HttpRequest): boolean {
  const { path, query } = splitUrl(request.url);
  const text = bodyText(request);
  if (text === undefined) return false;
  const operation = operationInBody(path, mediaType(request.headers), text) || operationInFields(path, query);
  const operations = operation.split(' + ');
  if (operations.every((one) => one.startsWith('query '))) return true;
  if (operations.some((one) => /^(?:mutation|subscription|operation) /.test(one))) return false;

  const fields = bodyFields({ headers: request.headers, text: () => text });
  const names = [...fields.map(({ name }) => name), ...request.headers.map(([name]) => name)];
  if (names.some((name) => METHOD_OVERRIDE.test(name))) return false;
  if (fields.some(({ place, name }) => place === 'file' || kindOfName(name) === 'password')) return false;
  const buttons = fields.map(({ name, value }) => (BUTTON_VALUE.test(name) ? value : name));
  if (buttons.some((words) => !/^submit$/i.test(words) && saysChange(words))) return false;

  const purposes = operation === '' ? [path.replace(/\/$/, '').split('/').at(-1) ?? ''] : operations;
  return (
    !KEEPING.test(snakeCase(path + operation)) &&
    !saysChange(operation) &&
    purposes.every((purpose) => READING.test(snakeCase(purpose)))
  );
}

/** Whether a request can be sent with no leave to change anything. A POST can when it is a search or a GraphQL query. */
export function onlyReads(request: HttpRequest): boolean {
  if (looksStateChanging(request.url)) return false;
  return READ_METHODS.has(request.method) || (request.method === 'POST' && postOnlyReads(request));
}
