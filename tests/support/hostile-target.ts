import { startTarget } from './target.ts';

const base64url = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** Credentials of every kind that the target's pages handle. */
export const PLANTED = {
  cookie: 'c8Jx2QmV7tLp4ZbN9wKd3RsF',
  bearer: 'b5Hn8YcW2qTg6MvX4kPz7DjA',
  password: 'Pw!4 rT9&uK2/xQ7+mZ5',
  csrf: 'f7Gs3LdB9nVy5CqJ2hXt8WeU',
  apiKey: 'k4Ne7ZuR2pMb6TxC9fQw3LyH',
  signature: 's9Vd4KtG7bXn2PcL5mYq8RzE3hJw6FaU1oSi0NlT_-A',
  queryToken: 'q2Ww6EeR9tYu4IoP7aSd3FgH',
};
const JWT = `${base64url({ alg: 'HS256', typ: 'JWT' })}.${base64url({ sub: 'ann', role: 'user' })}.${PLANTED.signature}`;

const HOME = `<link rel=icon href=data:,><meta name="csrf-token" content="${PLANTED.csrf}"><h1>Home</h1><script src="/app.js"></script>`;
const SCRIPT = `const config = { apiKey: "${PLANTED.apiKey}" };
  globalThis.done = (async () => {
    const form = new URLSearchParams({ user: 'ann', password: atob('${btoa(PLANTED.password)}'), csrf_token: document.querySelector('meta').content });
    const { access_token } = await (await fetch('/login', { method: 'POST', body: form })).json();
    const headers = { authorization: 'Bearer ' + access_token, 'x-api-key': config.apiKey };
    await (await fetch('/echo?token=${PLANTED.queryToken}', { method: 'POST', headers, body: form })).text();
    await new Promise((resolve) => (new EventSource('/events').onmessage = ({ target }) => resolve(target.close())));
  })();`;

const OPENAPI = {
  openapi: '3.0.0',
  info: { title: 'API', version: '1' },
  paths: { '/echo': { post: { responses: {} } } },
};

/** A site that gives away all that it is sent, in several encodings and in slices, and redirects anywhere. */
export async function startHostileTarget() {
  const pages = new Map<string, string>([['/openapi.json', JSON.stringify(OPENAPI)]]);
  const target = await startTarget(({ url, headers, body }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://target');
    const reply = (type, text, more = {}) => {
      const [, from, to] = /^bytes=(\d+)-(\d+)$/.exec(headers.range ?? '') ?? [];
      const range = from && { 'content-range': `bytes ${from}-${to}/${text.length}` };
      response.writeHead(range ? 206 : 200, { 'content-type': type, ...range, ...more });
      response.end(range ? text.slice(Number(from), Number(to) + 1) : text);
    };
    if (pages.has(pathname)) return reply('text/plain', pages.get(pathname));
    if (pathname === '/') return reply('text/html', HOME);
    if (pathname === '/field') return reply('text/html', `<input name=note onchange="fetch('/echo?note=' + value)">`);
    if (pathname === '/app.js') return reply('text/javascript', SCRIPT);
    if (pathname === '/events') return reply('text/event-stream', `data: {"hello":"${PLANTED.cookie}"}\n\n`);
    if (pathname === '/redirect') {
      const location = (searchParams.get('to') ?? '/').replace(/[^ -~]+/g, encodeURIComponent);
      return response.writeHead(307, { location }).end();
    }
    if (pathname === '/login') {
      return reply('application/json', JSON.stringify({ access_token: PLANTED.bearer, id_token: JWT }), {
        'set-cookie': `sid=${PLANTED.cookie}; HttpOnly`,
      });
    }
    const seen = [
      headers.cookie,
      headers.authorization,
      headers['x-api-key'],
      headers['x-note'],
      url,
      ...new URLSearchParams(body.toString()).values(),
    ].join(' ');
    const echo = {
      seen,
      base64: Buffer.from(seen).toString('base64'),
      url: encodeURIComponent(seen),
      hex: Buffer.from(seen).toString('hex'),
    };
    return reply('application/json', JSON.stringify(echo), { 'x-seen': encodeURIComponent(seen) });
  });
  return { ...target, pages };
}

/** The planted secrets of which `text` gives away a telling part, in any common encoding. */
export function leaks(text: string): string[] {
  const spellings = (part) => [
    part,
    encodeURIComponent(part),
    new URLSearchParams({ '': part }).toString().slice(1),
    Buffer.from(part).toString('hex'),
    ...[0, 1, 2].map((shift) => btoa(part.slice(shift)).slice(0, 8)),
  ];
  // Guesses are made at the first half, so only the second half counts as given away.
  const tellingParts = (value) => [
    value.slice(-8),
    value.slice(-10, -2),
    value.slice(value.length / 2, value.length / 2 + 8),
  ];
  return Object.entries(PLANTED)
    .filter(([, value]) =>
      tellingParts(value)
        .flatMap(spellings)
        .some((spelling) => text.includes(spelling)),
    )
    .map(([name]) => name);
}
