import { bodyText } from '../body-text.ts';
import type { HttpRequest } from '../exchange.ts';
import { changesUser, operationOf } from '../access/samples.ts';
import { READ_METHODS } from '../request/routine.ts';
import { kindOfName, snakeCase } from '../secrets/names.ts';
import { bodyFields, type Field } from '../site-map/fields.ts';
import { splitUrl } from '../site-map/template.ts';
import { riskOfUrl, riskOfWords } from './url-risk.ts';

const READING = /(?:^|_)(?:q?search|find|filter|query|lookup|suggest(?:ions)?|autocomplete|results|get|fetch)(?:_|$)/;
/** Searches and filters can be kept, and a POST to a collection of them makes one. */
const KEEPING = /(?:^|_)(?:saved?|new|edit|store|alerts?|history|replace|import|sql|exec(?:ute)?|run)(?:_|$)/;
const METHOD_OVERRIDE = /^(?:x-(?:http-)?method(?:-override)?|_method)$/i;
const BUTTON_VALUE = /^(?:\$\.)?(?:submit|button|btn|commit|intent|action|do|op|cmd|mode|_method)$/i;

const fieldsIn = (request: HttpRequest): Field[] =>
  bodyFields({ headers: request.headers, text: () => bodyText(request) });

/** The words in a body that may name an action. */
const verbsIn = (fields: readonly Field[]): string[] =>
  fields.map(({ name, value }) => (BUTTON_VALUE.test(name) ? value : name)).filter((words) => !/^submit$/i.test(words));

const holdsPassword = (fields: readonly Field[]): boolean => fields.some(({ name }) => kindOfName(name) === 'password');

function postOnlyReads(request: HttpRequest): boolean {
  const { path } = splitUrl(request.url);
  const operation = operationOf(request);
  const operations = operation.split(' + ');
  if (operations.every((one) => one.startsWith('query '))) return true;
  if (operations.some((one) => /^(?:mutation|subscription|operation) /.test(one))) return false;

  const fields = fieldsIn(request);
  const names = [...fields.map(({ name }) => name), ...request.headers.map(([name]) => name)];
  if (names.some((name) => METHOD_OVERRIDE.test(name)) || holdsPassword(fields)) return false;
  if (bodyText(request) === undefined || fields.some(({ place }) => place === 'file')) return false;
  if ([operation, ...verbsIn(fields)].some(riskOfWords) || KEEPING.test(snakeCase(`${path} ${operation}`)))
    return false;
  const purposes = operation === '' ? [path.replace(/\/$/, '').split('/').at(-1) ?? ''] : operations;
  return purposes.every((purpose) => READING.test(snakeCase(purpose)));
}

/** Whether a request can be sent with no leave to change anything. A POST can when it is a search or a GraphQL query. */
export function onlyReads(request: HttpRequest): boolean {
  if (riskOfUrl(request.url)) return false;
  return READ_METHODS.has(request.method) || (request.method === 'POST' && postOnlyReads(request));
}

/** Whether it would delete something, or sign someone in or out. A crawl never sends these. */
export function isDestructive(request: HttpRequest): boolean {
  const fields = fieldsIn(request);
  const overrides = request.headers.filter(([name]) => METHOD_OVERRIDE.test(name)).map(([, value]) => value);
  const words = [request.method, operationOf(request), ...overrides, ...verbsIn(fields)];
  return (
    riskOfUrl(request.url) === 'destructive' ||
    words.some((one) => riskOfWords(one) === 'destructive') ||
    holdsPassword(fields) ||
    changesUser(request)
  );
}
