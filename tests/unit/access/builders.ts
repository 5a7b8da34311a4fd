import { judge } from '../../../lib/core/access/judge.ts';
import { textBody } from '../../../lib/core/body-text.ts';

export const APP = 'https://app.test';
let lastId = 0;

/** `answer` is a body, or `[status, body, headers]`. A body that is no text is sent as JSON. */
export function exchange(url, answer: unknown = '', { method = 'GET', headers = [], body = '' } = {}) {
  const [status, content, extra = []] = Array.isArray(answer) && typeof answer[0] === 'number' ? answer : [200, answer];
  const isText = typeof content === 'string';
  const type = isText ? (content.startsWith('<') ? 'text/html' : 'text/plain') : 'application/json';
  return {
    id: ++lastId,
    startedAt: Date.now(),
    durationMs: 1,
    source: 'browser' as const,
    resourceType: 'fetch',
    request: { method, url: new URL(url, APP).href, headers, body: textBody(body) },
    response: {
      status,
      statusText: '',
      protocol: 'h2',
      headers: [['Content-Type', type], ...extra],
      body: textBody(isText ? content : JSON.stringify(content)),
    },
  };
}

export function party(name, changes = {}) {
  const persona = { names: name === 'nobody' ? [] : [name], ids: [] };
  return { name, persona, saved: true, named: true, health: 'signed in' as const, pages: [], ...changes };
}

/** Judges what `ines` gets of a request by `omar`. Unless told otherwise, ines gets the same and nobody gets a 401. */
export function trial(url, owners, options: Record<string, unknown> = {}) {
  const { recorded = owners, peer = owners, nobody = [401, ''], owner = {}, ines = {}, listing, expected } = options;
  const request = options.request ?? {};
  const verdicts = judge({
    sample: exchange(url, recorded, request),
    writes: 'method' in request,
    owner: party('omar', owner),
    baseline: exchange(url, owners, request),
    attempts: [
      { party: party('ines', ines), answer: exchange(url, peer, request), listing, expected },
      { party: party('nobody'), answer: exchange(url, nobody, request) },
    ],
  });
  const word = ({ verdict, flaw }) => flaw?.kind ?? verdict;
  return `${word(verdicts.get('ines'))}, ${word(verdicts.get('nobody'))}`;
}
