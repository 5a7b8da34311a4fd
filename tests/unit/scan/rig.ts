import { onTestFinished } from 'vitest';
import { textBody } from '../../../lib/core/body-text.ts';
import { carriesCsrfToken } from '../../../lib/core/identities/places.ts';
import { insertionPoints } from '../../../lib/core/insertion/points.ts';
import { maskExchange } from '../../../lib/core/masked-exchange.ts';
import { applyEdits } from '../../../lib/core/request/edits.ts';
import { sendable } from '../../../lib/core/request/sendable.ts';
import { answerOf } from '../../../lib/core/scan/answer.ts';
import { audit } from '../../../lib/core/scan/audit.ts';
import { choosePoints } from '../../../lib/core/scan/choose-points.ts';
import { Markers } from '../../../lib/core/scan/markers.ts';
import { spotOf } from '../../../lib/core/scan/observation.ts';
import { ACTIVE_CHECK_IDS } from '../../../lib/core/scan/stored.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';
import { templateSegments } from '../../../lib/core/site-map/template.ts';
import { startTarget } from '../../support/target.ts';

export const escape = (text) => String(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** `app` gets the value of `v`, and gives a body or `{status, headers, body}`. What it throws is a bare 500. */
async function serve(app) {
  const server = await startTarget((request, response) => {
    const text = request.body.toString();
    const fields = new URLSearchParams(text || request.url.split('?')[1]);
    let reply;
    try {
      reply = app(text.startsWith('{') ? JSON.parse(text).v : fields.get('v'), { ...request, fields });
    } catch {
      reply = { status: 500, body: 'Something went wrong' };
    }
    const { status = 200, headers = {}, body = '', raw } = typeof reply === 'string' ? { body: reply } : reply;
    if (raw) return response.socket.end(raw);
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  });
  onTestFinished(server.close);
  return server;
}

/** Records one request to `app`, and audits it with no browser. Gives `check spot` for each flaw. */
export async function auditOf(app, { path = '/page?v=1', body, headers = [], seed = 'seed', callbacks } = {}) {
  const server = await serve(app);
  const vault = new Vault([]);
  const exchanges = [];
  async function send(request) {
    const { url, method } = request;
    const bytes = method === 'GET' ? undefined : request.body.bytes;
    const reply = await fetch(url, { method, headers: request.headers, body: bytes, redirect: 'manual' });
    const { status, statusText } = reply;
    const response = { status, statusText, headers: [...reply.headers], body: { bytes: await reply.bytes() } };
    const exchange = { id: exchanges.length, source: 'browser', request, response };
    exchanges.push(exchange);
    return answerOf(exchange, vault.lens);
  }

  const type = body?.startsWith('{') ? 'application/json' : 'application/x-www-form-urlencoded';
  const request = {
    method: body ? 'POST' : 'GET',
    url: server.origin + path,
    headers: [...headers, ...(body ? [['Content-Type', type]] : [])],
    body: textBody(body ?? ''),
  };
  const { exchange } = await send(request);
  const points = insertionPoints(maskExchange(exchange, vault.lens).request);
  const sample = { request, points, segments: templateSegments(path.split('?')[0]), writes: Boolean(body) };
  const target = {
    ...sample,
    id: 0,
    route: `${request.method} ${path}`,
    guarded: carriesCsrfToken(request),
    points: choosePoints(sample, new Set()),
    fragments: [],
  };

  const found = [];
  const probe = {
    markers: new Markers(seed),
    recorded: async (id) => answerOf(exchanges[id], vault.lens),
    send: (_, edits) => send(sendable(applyEdits(request, edits, vault.lens), '')),
    visit: async () => ({ script: 'none', leftFor: [] }),
    script: async () => undefined,
    requireSession: async () => {},
    callbacks,
    report: async (flaw) => found.push(`${flaw.check.id} ${spotOf(flaw)}`),
  };
  async function run({ items, work }) {
    const done = [];
    for (const item of items) done.push({ item, data: await work(item, probe) });
    return done;
  }
  await audit(run, [target], ACTIVE_CHECK_IDS);
  return { found, requests: server.requests.slice(1) };
}
