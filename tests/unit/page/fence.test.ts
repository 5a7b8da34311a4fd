import { describe, expect, it } from 'vitest';
import { textBody } from '../../../lib/core/body-text.ts';
import { EMPTY_BODY } from '../../../lib/core/exchange.ts';
import { documentHeaders } from '../../../lib/core/page/fence-headers.ts';
import { Reach } from '../../../lib/core/page/reach.ts';
import { TabJar } from '../../../lib/core/page/tab-jar.ts';
import { TopWindow } from '../../../lib/core/page/top-window.ts';
import { resolveTyped } from '../../../lib/core/page/typed-text.ts';
import { compileScope } from '../../../lib/core/scope/scope.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';

const SHOP = 'https://shop.example.test';
const response = (headers, body = EMPTY_BODY) => ({ status: 200, statusText: '', protocol: '', headers, body });
const scopeOf = (...texts: string[]) =>
  compileScope(
    texts.map((text) => ({ effect: text[0] === '-' ? 'exclude' : 'include', text: text.replace(/^-/, '') })),
  );

describe('what the browser may connect to', () => {
  it('follows plain rules', () => {
    const scope = scopeOf('https://*.example.test', 'http://10.0.0.1:8080/app', '-https://a.example.test/admin');
    expect(new Reach(() => scope).origins()).toEqual(['https://*.example.test', 'http://10.0.0.1:8080']);
  });

  it('names origins one by one where a pattern would be wider than the scope', () => {
    const scope = scopeOf('*.example.test', '-pay.example.test', '10.0.0.0/24');
    const reach = new Reach(() => scope);
    const text = 'https://api.example.test/v1 //pay.example.test/ "http://10.0.0.7/" https://other.test/';
    reach.noteMentions(response([], textBody(text)), SHOP);
    expect(reach.origins()).toEqual(['https://api.example.test', 'http://10.0.0.7']);
  });

  it('forgets an origin that has left the scope', () => {
    let scope = scopeOf(SHOP);
    const reach = new Reach(() => scope);
    reach.note(`${SHOP}/`);
    scope = scopeOf();
    expect(reach.origins()).toEqual([]);
  });
});

it("gives the browser no cookie, and keeps all of a page's policy but its ban on frames", () => {
  const given = [
    ['Set-Cookie', 'a=1'],
    ['Connection-Allowlist', '("*://*")'],
    ['Content-Security-Policy', "script-src 'self'; frame-ancestors 'none', FRAME-ANCESTORS a.test; img-src 'none'"],
    ['Location', '../next'],
  ];
  const headers = documentHeaders(response(given), `${SHOP}/a/b/c`, [SHOP]);
  expect(headers.slice(0, 2)).toEqual([
    ['Content-Security-Policy', "script-src 'self';,; img-src 'none'"],
    ['Location', `${SHOP}/a/next`],
  ]);
  expect(headers.filter(([name]) => name === 'Connection-Allowlist')).toEqual([
    ['Connection-Allowlist', `("${SHOP}/*"); redirects=allow`],
  ]);
});

describe('the top window', () => {
  const HTML = [['Content-Type', 'text/html']];
  const adapt = (text, type, top = new TopWindow()) =>
    new TextDecoder().decode(top.adapt(response(HTML, textBody(text)), type).body.bytes);

  it('is renamed where a script compares it or reads its address, and nowhere else', () => {
    const kept = '; rect.top === self; top === self.top2; top == window.scrollY; a.top.location; stop.location; "é"';
    expect(adapt(`top!==self; window.self === window.top; top.location.href${kept}`, 'script')).toBe(
      `$top!==self; window.self === window.$top; $top.location.href${kept}`,
    );
    expect(adapt('top.location<script>top.location</script>top.location', 'document')).toBe(
      'top.location<script>$top.location</script>top.location',
    );
  });

  it('is left alone once a page pins a script by its hash', () => {
    const top = new TopWindow();
    adapt('<script src=a.js integrity="sha256-x"></script>', 'document', top);
    expect(adapt('top.location', 'script', top)).toBe('top.location');
  });
});

describe("a tab's jar", () => {
  it('keeps to domain, path, SameSite and HttpOnly', () => {
    const jar = new TabJar([]);
    for (const line of [
      'wide=1; Domain=example.test',
      'strict=1; SameSite=Strict',
      'sid=1; HttpOnly',
      'deep=1; Path=/a',
    ])
      jar.set(line, `${SHOP}/`, 'server');
    jar.set('sid=2', `${SHOP}/`, 'script');
    jar.set('foreign=1; Domain=other.test', `${SHOP}/`, 'server');
    expect(jar.header(`${SHOP}/`, 'strict')).toBe('wide=1; strict=1; sid=1');
    expect(jar.header(`${SHOP}/a`, 'lax')).toBe('deep=1; wide=1; sid=1');
    expect(jar.header('https://api.example.test/', 'strict')).toBe('wide=1');
    expect(jar.header('https://other.test/', 'strict')).toBe('');
  });

  it.each([SHOP, 'http://localhost:3000', 'http://127.0.0.1:8080', 'http://[::1]:8080', 'http://intranet'])(
    "starts with an identity's cookies on %s, and lets the server replace them",
    (origin) => {
      const cookies = [
        { name: 'sid', value: '"a b"', path: '/' },
        { name: 'old', value: '1', path: '/', expires: 1 },
      ];
      const jar = new TabJar([{ origin, cookies, headers: [], fields: [], csrf: [] }]);
      expect(jar.header(`${origin}/x`, 'strict')).toBe('sid="a b"');
      jar.set('sid=new; Path=/', `${origin}/`, 'server');
      expect(jar.header(`${origin}/x`, 'strict')).toBe('sid=new');
    },
  );
});

describe('a handle typed into a field', () => {
  const password = 'p@ss "word" &=+ 9';
  const vault = new Vault([]);
  const headers = [['Content-Type', 'application/json']] as const;
  const request = { method: 'POST', url: `${SHOP}/login`, headers, body: textBody(JSON.stringify({ password })) };
  vault.learn({ startedAt: 0, durationMs: 0, source: 'browser', resourceType: 'fetch', request });

  it('becomes its value, unasked, in the field that it was sent from', () => {
    const typed = resolveTyped(vault, '{{secret:1}}', ['pw-input', 'password'], [`${SHOP}/`]);
    expect(typed).toEqual({ text: password, holdsSecret: true, concerns: [] });
  });

  it.each([
    ['another field', '{{secret:1}}', 'comment', [SHOP]],
    ['a part of the value', 'x{{secret:1}}', 'password', [SHOP]],
    ['a form for another origin', '{{secret:1}}', 'password', [SHOP, 'https://api.example.test']],
  ])('asks for %s', (_, text, name, urls) => {
    expect(resolveTyped(vault, text, [name], urls).concerns).toHaveLength(1);
  });
});
