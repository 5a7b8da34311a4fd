import { escapeUTF8 } from 'entities/escape';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bodyText } from '../../../lib/core/body-text.ts';
import { mayOverlapHandle } from '../../../lib/core/secrets/handle.ts';
import { resolveHandles } from '../../../lib/core/secrets/resolve.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';
import { LONG } from '../../support/long.ts';
import { blocks, exchange, FORM, message, request, TOKEN, vaultOf } from './builders.ts';

const SCALE = LONG ? 5 : 1;
fc.configureGlobal({ seed: 20_260_301, numRuns: 100 * SCALE });

const utf8 = (text: string) => Buffer.from(text);
const stringOf = (units: string, minLength: number, maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...Array.from(units)), minLength, maxLength });
const json = (text: string) => JSON.stringify(text).slice(1, -1);
const percent = (text: string) => utf8(text).toString('hex').replace(/../g, '%$&');

const secret = fc
  .tuple(
    stringOf('abcXYZ0189', 2, 2),
    stringOf('abcdefnuXYZ0123456789 +/=%&"\'<>\\;#?-_é東😀', 4, 40),
    stringOf('ghkQ27', 2, 2),
  )
  .map((pieces) => pieces.join(''));
// An escape left open would swallow the start of the value, and the text would then spell another one.
const surroundings = fc.string({ maxLength: 30 }).filter((text) => !/(?:%\w?|\\\w{0,4}|&#?\w*)$/.test(text));

const ENCODINGS: Record<string, (value: string) => string> = {
  raw: (value) => value,
  url: encodeURIComponent,
  'lower-case url': (value) => encodeURIComponent(value).replace(/%../g, (escape) => escape.toLowerCase()),
  'partial url': encodeURI,
  'full url': percent,
  form: (value) => new URLSearchParams({ v: value }).toString().slice(2),
  'double url': (value) => encodeURIComponent(encodeURIComponent(value)),
  json,
  'json with slashes': (value) => json(value).replaceAll('/', '\\/'),
  'json code units': (value) =>
    value.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  'json in json': (value) => json(json(value)),
  'json in url': (value) => encodeURIComponent(json(value)),
  html: escapeUTF8,
  'html numbers': (value) => value.replace(/[^]/gu, (char) => `&#${char.codePointAt(0)};`),
  'json in html': (value) => escapeUTF8(json(value)),
  hex: (value) => utf8(value).toString('hex'),
  'upper-case hex': (value) => utf8(value).toString('hex').toUpperCase(),
};

function knowing(value: string) {
  const vault = new Vault([]);
  vault.add(value);
  return vault;
}

test.each(Object.entries(ENCODINGS))('a known value never survives as %s', async (_, encode) => {
  await fc.assert(
    fc.property(secret, surroundings, fc.string(), (value, before, after) => {
      const masked = blocks(knowing(value).lens.text(before + encode(value) + after));
      const [left = '', ...rest] = masked.split('█');
      expect(rest).not.toEqual([]);
      expect(before.startsWith(left) && after.endsWith(rest.at(-1) ?? '')).toBe(true);
    }),
    { numRuns: 40 * SCALE },
  );
});

test('no Base64 character that holds a bit of a known value survives', async () => {
  const alphabet = fc.constantFrom('base64' as const, 'base64url' as const);
  const noise = fc.uint8Array({ maxLength: 12 });
  await fc.assert(
    fc.property(secret, noise, noise, alphabet, fc.boolean(), (value, before, after, name, inUrl) => {
      const blob = Buffer.concat([before, utf8(value), after]).toString(name);
      const masked = knowing(value).lens.text(inUrl ? encodeURIComponent(blob) : blob);
      const [left = '', right = ''] = blocks(decodeURIComponent(masked)).split('█');
      expect(left.length * 6).toBeLessThanOrEqual(before.length * 8);
      expect(right.replace(/=+$/, '').length).toBeLessThanOrEqual(Math.ceil((after.length * 8) / 6));
    }),
  );
});

const PIECES = [
  ...'password token Cookie Set-Cookie Authorization Bearer Basic code key sid secret name value is curl -u -b'.split(
    ' ',
  ),
  ...'<input <token> </ <![CDATA[ ]]> :// eyJhbGciOiJ9 .eyJ9. %22 %3D &quot; \\" \\u0022 hunter2 123456 {{secret:1}}'.split(
    ' ',
  ),
  ...Array.from('=:"\'`&?#;,@[]{}<>\\%+ \n\ud800'),
  ': ',
  '":"',
  '="',
  '\r\n\r\n',
  '-----BEGIN PRIVATE KEY-----',
  TOKEN,
];
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''));

test('masking any text twice changes nothing more, and hides a known value', async () => {
  await fc.assert(
    fc.property(soup, (text) => {
      const { lens } = knowing(TOKEN);
      const masked = lens.text(text);
      expect(masked).not.toContain(TOKEN);
      expect(masked).not.toContain('withheld');
      expect(lens.text(masked)).toBe(masked);
    }),
    { numRuns: 1000 * SCALE },
  );
});

test('any exchange can be learnt and masked, and its unedited replay is sent as it was', async () => {
  const name = fc.constantFrom('Cookie', 'Authorization', 'Referer', 'X-Token');
  const type = fc.constantFrom(FORM, 'application/json', 'text/xml', 'multipart/form-data; boundary=b', 'text/html');
  await fc.assert(
    fc.property(soup, name, soup, type, soup, (path, header, value, contentType, body) => {
      const sent = request(`/${path}`, { [header]: value, 'Content-Type': contentType }, body);
      const vault = knowing(TOKEN);
      vault.learn(exchange(sent, message(body, { 'Set-Cookie': value })));
      const { lens } = vault;
      expect([lens.url(sent.url), lens.headers(sent.headers), lens.body(sent)].join()).not.toContain(TOKEN);
      expect(resolveHandles(vault, sent, sent)).toEqual({ request: sent, concerns: [] });
    }),
    { numRuns: 400 * SCALE },
  );
});

test('text with no secrets is unchanged', async () => {
  const { lens } = knowing(TOKEN);
  const record = fc.dictionary(
    fc.constantFrom('id', 'author', 'keyword', 'token_type', 'name'),
    fc.oneof(fc.uuid(), fc.lorem(), fc.integer()),
  );
  const texts = fc.oneof(
    fc.lorem({ mode: 'sentences' }),
    record.map((value) => JSON.stringify(value)),
  );
  await fc.assert(fc.property(texts, (text) => lens.text(text) === text));
});

const BODIES: [string, (password: string) => string][] = [
  [FORM, (password) => `user=ann&password=${encodeURIComponent(password)}&n=1`],
  ['application/json', (password) => JSON.stringify({ users: [{ name: 'ann', password }] }, null, 1)],
  ['text/xml', (password) => `<login><user>ann</user><password>${escapeUTF8(password)}</password></login>`],
  [
    'multipart/form-data; boundary=b',
    (password) => `--b\r\nContent-Disposition: form-data; name="password"\r\n\r\n${password}\r\n--b--`,
  ],
];

test('masking and then resolving gives the original request', async () => {
  const token = stringOf('abcdefXYZ0123456789-_.~%', 8, 40);
  await fc.assert(
    fc.property(
      secret,
      secret,
      token,
      token,
      fc.constantFrom(...BODIES),
      (password, key, sid, bearer, [type, write]) => {
        const headers = { 'Content-Type': type, Cookie: `lang=en; sid=${sid}`, Authorization: `Bearer ${bearer}` };
        const sent = request(`/a?api_key=${encodeURIComponent(key)}&page=2`, headers, write(password));
        const vault = vaultOf(exchange(sent));
        const { lens } = vault;
        const masked = request(lens.url(sent.url), Object.fromEntries(lens.headers(sent.headers)), lens.body(sent));
        expect(blocks([masked.url, masked.headers, bodyText(masked)].join()).match(/█/g)).toHaveLength(4);
        expect(resolveHandles(vault, masked)).toEqual({ request: sent, concerns: [] });
      },
    ),
  );
});

test('every piece of masked text that touches a handle may overlap one', () => {
  const text = 'a=1&b={{secret:120}};c';
  for (let start = 0; start < 20; start++) {
    for (let end = Math.max(start, 6) + 1; end <= text.length; end++)
      expect(mayOverlapHandle(text.slice(start, end))).toBe(true);
  }
});
