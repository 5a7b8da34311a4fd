import { describe, expect, test } from 'vitest';
import { bodyText, textBody } from '../../../lib/core/body-text.ts';
import type { HttpRequest } from '../../../lib/core/exchange.ts';
import { resolveHandles } from '../../../lib/core/secrets/resolve.ts';
import { exchange, FORM, handleOf, message, request, SHOP, TOKEN, vaultOf } from './builders.ts';

const PASSWORD = 'p&ss "wörd"/1';
const ISSUED = 'Hn4Rt8Wq2Zx6Cv0Bm3Lk';
const OTHER = 'https://other.example.test';
const form = (body: string, path = '/login') => request(path, { 'Content-Type': FORM }, body);
const login = form(`user=ann&password=${encodeURIComponent(PASSWORD)}`);
const browse = request('/orders/1', { Cookie: `lang=en; sid=${TOKEN}` });

function setUp() {
  const vault = vaultOf(exchange(login, message(`{"access_token":"${ISSUED}"}`)), exchange(browse));
  return { vault, sid: handleOf(vault, TOKEN), password: handleOf(vault, PASSWORD), issued: handleOf(vault, ISSUED) };
}

function swapInBody(original: HttpRequest, find: string, replace: string) {
  return { ...original, body: textBody(bodyText(original)?.replace(find, replace) ?? '') };
}

describe('handles', () => {
  const { vault, sid, password, issued } = setUp();

  test('resolve without asking where they were sent before, or as the bearer token', () => {
    const sent = request(
      '/x',
      { Cookie: `sid=${sid}; a=b`, Authorization: `Bearer ${issued}` },
      `{"password":"${password}"}`,
    );
    expect(resolveHandles(vault, sent)).toEqual({
      request: request(
        '/x',
        { Cookie: `sid=${TOKEN}; a=b`, Authorization: `Bearer ${ISSUED}` },
        JSON.stringify({ password: PASSWORD }),
      ),
      concerns: [],
    });
  });

  test.each([
    ['another origin', request(`${OTHER}/`, { Cookie: `sid=${sid}` }), `to ${OTHER}, where it has not been seen`],
    ['another port', request(`${SHOP}:8443/`, { Cookie: `sid=${sid}` }), 'has not been seen'],
    ['plain HTTP', request('http://shop.example.test/', { Cookie: `sid=${sid}` }), 'has not been seen'],
    ['another cookie', request('/', { Cookie: `lang=${sid}` }), 'in cookie lang'],
    ['a cookie as the bearer', request('/', { Authorization: `Bearer ${sid}` }), 'in the bearer token'],
    ['a field that is echoed', form(`comment=${password}`), 'in field comment'],
    ['a nested field', request('/', {}, `{"bio":{"password":"${password}"}}`), 'in field bio.password'],
    ['the query', request(`/?password=${password}`), 'in query password'],
    ['a path', request(new URL(`/echo/${sid}`, SHOP).href), 'in the URL'],
    ['a name', form(`${password}=1`), 'in the body'],
    ['a header name', request('/', { [sid]: '1' }), 'in the name of a header'],
    ['a part of a cookie', request('/', { Cookie: `sid=x${sid}` }), 'only a part'],
    ['a part of a field', form(`password=${password}${password}`), 'only a part'],
  ])('ask for %s', (_, sent, words) => {
    const { request: resolved, concerns } = resolveHandles(vault, sent);
    expect(concerns).toEqual([expect.stringContaining(words)]);
    expect(concerns[0]).toMatch(/^\{\{secret:\d\}\} /);
    expect(JSON.stringify([resolved.url, resolved.headers, bodyText(resolved)])).not.toContain('secret:');
  });

  test('are escaped twice in a string within a string', () => {
    const sent = request('/graphql', {}, JSON.stringify({ query: `{ login(password: "${password}") }` }));
    const { query } = JSON.parse(bodyText(resolveHandles(vault, sent).request) ?? '');
    expect(query).toBe(`{ login(password: ${JSON.stringify(PASSWORD)}) }`);
  });

  test('stand for a JSON number', () => {
    const sent = request('/verify', {}, '{"otp":492817}');
    const own = vaultOf(exchange(sent));
    expect(resolveHandles(own, request('/verify', {}, own.lens.body(sent)))).toEqual({ request: sent, concerns: [] });
  });

  test('leave the bytes of an upload alone', () => {
    const upload = (value: string) => ({
      ...request('/', { 'Content-Type': 'multipart/form-data; boundary=b' }),
      body: {
        bytes: Uint8Array.from([
          ...textBody(`--b\r\nContent-Disposition: form-data; name="password"\r\n\r\n${value}\r\n--b\r\n\r\n`).bytes,
          ...Array(256).keys(),
        ]),
      },
    });
    expect(resolveHandles(vault, upload(password))).toEqual({ request: upload(PASSWORD), concerns: [] });
  });

  test('are refused when unknown, in a host, or with a line break in a header', () => {
    expect(() => resolveHandles(vault, request('/?a={{secret:99}}'))).toThrow('{{secret:99}} is not a known secret');
    expect(() => resolveHandles(vault, request('/?a={{secret:0}}'))).toThrow('was not kept');
    expect(() => resolveHandles(vault, request(`https://${sid}.example.test/`))).toThrow('no valid host');
    const { id } = vault.add('first\r\nX-Second: 1');
    expect(() => resolveHandles(vault, request('/', { 'X-A': `{{secret:${id}}}` }))).toThrow('line break');
  });
});

describe('what makes a place legitimate', () => {
  test("never the agent's request, nor its echo", () => {
    const { vault, sid } = setUp();
    const echo = message(`{"token":"${TOKEN}"}`, { 'Set-Cookie': `q=${TOKEN}` });
    vault.learn(exchange(request(`/echo?q=${TOKEN}`), echo, 'agent'));
    for (const sent of [
      request(`/echo?q=${sid}`),
      request('/', { Cookie: `q=${sid}` }),
      request('/', { Authorization: `Bearer ${sid}` }),
    ]) {
      expect(resolveHandles(vault, sent).concerns).toHaveLength(1);
    }
  });

  test.each(['browser', 'import', 'tester'] as const)('a request from the %s, under any name', (source) => {
    const { vault, issued } = setUp();
    vault.learn(exchange(request(`/feed?t=${ISSUED}`), message(), source));
    expect(resolveHandles(vault, request(`/other?t=${issued}`)).concerns).toEqual([]);
  });

  test("a token or a cookie in the answer to the agent's request", () => {
    const vault = vaultOf(
      exchange(request('/'), message(`{"token":"${ISSUED}"}`, { 'Set-Cookie': `sid=${TOKEN}` }), 'agent'),
    );
    const headers = { Cookie: `sid=${handleOf(vault, TOKEN)}`, Authorization: `Bearer ${handleOf(vault, ISSUED)}` };
    expect(resolveHandles(vault, request('/', headers)).concerns).toEqual([]);
  });
});

describe('replays', () => {
  const { vault, sid, password } = setUp();

  test('have no concerns when unedited, or edited beside their secrets', () => {
    const odd = request(`${OTHER}/${TOKEN}?q=x${TOKEN}`);
    expect(resolveHandles(vault, odd, odd)).toEqual({ request: odd, concerns: [] });
    expect(resolveHandles(vault, swapInBody(login, 'ann', 'bob'), login).concerns).toEqual([]);
    expect(resolveHandles(vault, request('/orders/2', { Cookie: `sid=${TOKEN}; lang=fr` }), browse).concerns).toEqual(
      [],
    );
  });

  test('ask when a real secret goes to another origin', () => {
    expect(resolveHandles(vault, { ...browse, url: `${OTHER}/` }, browse).concerns).toEqual([
      `${sid} would be sent to ${OTHER}, where it has not been seen (in cookie sid).`,
    ]);
    const both = vaultOf(exchange(browse), exchange({ ...browse, url: `${OTHER}/` }));
    expect(resolveHandles(both, { ...browse, url: `${OTHER}/` }, browse).concerns).toEqual([]);
  });

  test('ask when an edit moves a real secret', () => {
    expect(resolveHandles(vault, swapInBody(login, 'password', 'comment'), login).concerns).toEqual([
      `${password} would be sent in field comment, where it has not been sent before.`,
    ]);
    expect(resolveHandles(vault, { ...login, headers: [['Content-Type', 'text/plain']] }, login).concerns).toHaveLength(
      1,
    );
  });

  test.each([
    ['password', 'comment'],
    ['&password=', ''],
    ['password=', ''],
    ['password=', 'password=x'],
    ['password=', 'comment=%'],
  ])('follow even a short password through swapping %j for %j', (find, replace) => {
    const weak = form('user=ann&password=admin');
    const { concerns } = resolveHandles(vaultOf(exchange(weak)), swapInBody(weak, find, replace), weak);
    expect(concerns).toEqual([expect.stringContaining('{{secret:1}}')]);
    expect(concerns[0]).not.toContain('admin');
  });

  test('never name a value that an edit has made part of a name', () => {
    const weak = form('password=admin&user=ann');
    const { concerns } = resolveHandles(vaultOf(exchange(weak)), form('xadmin=admin'), weak);
    expect(concerns.length).toBeGreaterThan(0);
    expect(concerns.join()).not.toContain('admin');
  });

  test('do not resolve what a page has planted', () => {
    const planted = form(`note=${sid}&other={{secret:99}}&n=1`, `/?q=${encodeURIComponent(sid)}`);
    const edited = {
      ...swapInBody(planted, 'note=', 'note=x'),
      headers: [...planted.headers, ['Cookie', `sid=${sid}`] as const],
    };
    expect(resolveHandles(vault, edited, planted)).toEqual({
      request: { ...edited, headers: [...planted.headers, ['Cookie', `sid=${TOKEN}`]] },
      concerns: [],
    });
  });
});
