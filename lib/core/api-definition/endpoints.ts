import { operationInFields } from '../site-map/operation.ts';
import { ANY_ORIGIN, type Endpoint, keyOf, type Parameter } from '../site-map/route.ts';
import { isRandomWord, pathSegments, splitUrl, templateSegments } from '../site-map/template.ts';
import { MAX_PARAMETERS, type Reading, type Stated } from './loose.ts';

const MAX_URL_LENGTH = 2000;
const MAX_TEXT_LENGTH = 300;
const MIN_CREDENTIAL_LENGTH = 4;
const MAX_CREDENTIALS = 2000;

export interface Origin {
  /** Where the definition was found. Addresses that are relative, or missing, are taken from here. */
  foundAt?: string;
  /** Replaces the servers that the definition names. A bare origin keeps their paths. */
  baseUrl?: string;
}

/** The vault has never seen a file's credentials, so it could not mask them. They are taken out before anything is kept. */
function scrubber(credentials: readonly string[] = []): (text: string) => string {
  const values = credentials.filter(
    (value) => value.length >= MIN_CREDENTIAL_LENGTH && value.length <= MAX_URL_LENGTH && !value.startsWith('{{'),
  );
  if (values.length > MAX_CREDENTIALS)
    throw new Error(`It holds more than ${MAX_CREDENTIALS} credentials. Import it in parts.`);
  const longestFirst = values.toSorted((a, b) => b.length - a.length);
  return (text) =>
    longestFirst
      .reduce(
        (rest, value) =>
          rest.includes(value)
            ? rest.replace(new RegExp(`(?<![a-z])${RegExp.escape(value)}(?![a-z])`, 'g'), '{token}')
            : rest,
        text,
      )
      .replace(/[\w+=~:-]{12,}/g, (word) => (isRandomWord(word) ? '{token}' : word));
}

function addressOf({ base, path }: Stated, format: string, { foundAt = '', baseUrl }: Origin): string {
  const [named, found, chosen] = [
    splitUrl(base.replace(/^\/\//, 'https://')),
    splitUrl(foundAt),
    splitUrl(baseUrl ?? ''),
  ];
  const origin = chosen.origin || (named.origin.includes('{') ? '' : named.origin) || found.origin;
  const isEndpoint = /graphql|gql/i.test(found.path)
    ? !/\.(?:graphqls?|gql|json)$/.test(found.path)
    : !found.path.includes('.');
  const usual = format === 'GraphQL' ? (foundAt && isEndpoint ? found.path : '/graphql') : named.path;
  const prefix = chosen.path === '/' ? usual : chosen.path;
  return origin + (path === '' ? prefix : `${prefix.replace(/\/$/, '')}/${path.replace(/^\//, '')}`);
}

function distinct(parameters: readonly Parameter[]): Parameter[] {
  return [
    ...new Map(parameters.map((parameter) => [`${parameter.place} ${parameter.name}`, parameter])).values(),
  ].slice(0, MAX_PARAMETERS);
}

/** What is new about an endpoint is added to what was known. */
export function mergeEndpoints(known: Endpoint | undefined, added: Endpoint): Endpoint {
  if (!known) return added;
  return {
    ...added,
    summary: added.summary || known.summary,
    parameters: distinct([...known.parameters, ...added.parameters]),
  };
}

export function toEndpoints({ format, operations, notes, sampled, credentials }: Reading, from: Origin): Endpoint[] {
  const scrub = scrubber(credentials);
  // Text that is too long is dropped whole: a cut could leave part of a secret that masking would then miss.
  const brief = (text: string): string =>
    text.length > MAX_TEXT_LENGTH ? '' : scrub(text).replace(/\s+/g, ' ').trim();
  const cleaned = new Map<Parameter, Parameter>();
  const clean = (given: Parameter): Parameter => {
    const parameter = cleaned.get(given) ?? {
      ...given,
      place: brief(given.place),
      name: brief(given.name),
      type: brief(given.type),
    };
    cleaned.set(given, parameter);
    return parameter;
  };

  const endpoints = new Map<string, Endpoint>();
  for (const stated of operations) {
    const fits = stated.base.length + stated.path.length <= MAX_URL_LENGTH && /^[A-Z-]{1,30}$/.test(stated.method);
    const { origin, path, query } = splitUrl(fits ? addressOf(stated, format, from) : '');
    if (!fits || (origin !== '' && !/^(?:http|ws)s?:/.test(origin))) {
      notes.add('Operations with no usable method or URL were left out.');
      continue;
    }
    if (origin === '')
      notes.add(`Where it names no host, endpoints are listed under ${ANY_ORIGIN} until traffic matches them.`);
    const inQuery = [...new URLSearchParams(query).keys()].map((name) => ({ place: 'query', name, type: '' }));
    const endpoint = {
      method: stated.method,
      origin: origin || ANY_ORIGIN,
      segments: (sampled ? templateSegments : pathSegments)(scrub(path)),
      operation: brief(stated.operation || operationInFields(path, query)),
      summary: brief(stated.summary),
      parameters: distinct([...inQuery, ...stated.parameters].map(clean).filter(({ name }) => name !== '')),
    };
    endpoints.set(keyOf(endpoint), mergeEndpoints(endpoints.get(keyOf(endpoint)), endpoint));
  }
  return [...endpoints.values()];
}
