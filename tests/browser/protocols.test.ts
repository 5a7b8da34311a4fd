import { once } from 'node:events';
import { createSecureServer } from 'node:http2';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { untrustedCertificate } from '../support/certificate.ts';
import { launch } from '../support/sidescope.ts';
import { citedId, connectView, textOf, valuesOf } from '../support/worker-api.ts';

const COOKIE = 'Mf4Tq9Zk2Xw7Lb5Rn8Vd';
const requests = [];
let server, origin, app, view, page;

beforeAll(async () => {
  server = createSecureServer({ ...(await untrustedCertificate()), allowHTTP1: true }, (request, response) => {
    requests.push({ version: request.httpVersion, headers: { ...request.headers } });
    response.setHeader('set-cookie', [`sid=${COOKIE}; Secure; HttpOnly`, 'lang=en']);
    if (request.url === '/moved') response.writeHead(302, { location: '/' }).end('see home');
    else
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<link rel=icon href=data:,>secure ${request.url}`);
  }).listen(0, '127.0.0.1');
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data, binary) => socket.send(data, { binary })),
  );
  await once(server, 'listening');
  origin = `https://127.0.0.1:${server.address().port}`;
  app = await launch({ args: ['--scope', origin, '--mode', 'autonomous'] });
  view = await connectView(app.context);
});

afterAll(async () => {
  await app?.stop();
  server.close();
});

test('an untrusted certificate is named as the cause, until the tester has accepted it', async () => {
  const send = () => app.call('send_request', { method: 'GET', url: `${origin}/moved` });
  expect((await send()).text).toMatch(/ERR_CERT_AUTHORITY_INVALID.*accept its certificate/);
  expect(requests).toEqual([]);

  page = await app.context.newPage();
  await expect(page.goto(`${origin}/first`)).rejects.toThrow('ERR_CERT');
  await page.locator('#details-button').click();
  await page.locator('#proceed-link').click();
  await page.getByText('secure /first').waitFor();
  expect(textOf((await view.exchange('path:/first status:200')).response)).toContain('secure /first');
  expect((await send()).text).toMatch(/302[^]*see home/);
});

test('HTTP/2 is recorded with its real headers, and replayed with the same', async () => {
  await page.evaluate(async () => (await fetch('/data', { method: 'POST', body: 'a=1' })).text());
  const original = requests.at(-1);
  const { id, request, response } = await view.exchange('path:/data');
  expect([
    response.protocol,
    valuesOf(request, ':authority'),
    valuesOf(request, 'cookie'),
    valuesOf(response, 'set-cookie').length,
  ]).toEqual(['h2', [new URL(origin).host], [`sid=${COOKIE}; lang=en`], 2]);

  const { text } = await app.call('replay_request', { id });
  expect(requests.at(-1)).toEqual({
    version: '2.0',
    headers: { ...original.headers, pragma: 'no-cache', 'cache-control': 'no-cache' },
  });
  expect(valuesOf((await view.ask('getExchange', citedId(text))).request, 'connection')).toEqual([]);
  expect(
    (await view.ask('runTool', 'replay_request', { id, set_headers: ['Host: other.example.test'] })).text,
  ).toContain('HTTP/2');
});

test('a WebSocket is recorded with its handshake and each message, and masked for the agent', async () => {
  await page.evaluate(async (secret) => {
    const socket = new WebSocket('/live');
    await new Promise((resolve) => socket.addEventListener('open', resolve));
    for (const message of [`hello ${secret}`, new Uint8Array([0, 255])]) {
      socket.send(message);
      await new Promise((resolve) => socket.addEventListener('message', resolve, { once: true }));
    }
    socket.close();
  }, COOKIE);
  const { id, request, response } = await view.exchange('type:websocket');
  expect([response.status, valuesOf(request, 'cookie')]).toEqual([101, [`sid=${COOKIE}; lang=en`]]);
  const messages = async () =>
    (await view.ask('streamMessages', id, { offset: 0, limit: 10 })).rows.map(({ direction, kind, body }) => [
      direction,
      kind,
      Buffer.from(body.bytes).toString('latin1'),
    ]);
  await expect.poll(messages).toEqual([
    ['sent', 'text', `hello ${COOKIE}`],
    ['received', 'text', `hello ${COOKIE}`],
    ['sent', 'binary', '\0ÿ'],
    ['received', 'binary', '\0ÿ'],
  ]);
  expect((await app.call('list_stream_messages', { id })).text).toMatch(/hello \{\{secret:\d+\}\}/);
});
