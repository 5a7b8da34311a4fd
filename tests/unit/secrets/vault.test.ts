import { describe, expect, test } from 'vitest';
import { textBody } from '../../../lib/core/body-text.ts';
import { mayOverlapHandle } from '../../../lib/core/secrets/handle.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';
import { blocks, exchange, FORM, handleOf, message, randomToken, request, SHOP, TOKEN, vaultOf } from './builders.ts';

const login = (password: string) =>
  request('/login', { 'Content-Type': FORM }, `user=ann&password=${encodeURIComponent(password)}`);

describe('by value', () => {
  test('a password and a bearer token that a page holds in Base64', () => {
    const [password, bearer] = ['9f86d081884c7d65', randomToken()];
    const vault = vaultOf(exchange(login(password)), exchange(request('/api', { Authorization: `Bearer ${bearer}` })));
    const page = `f.password.value=atob("${btoa(password)}");fetch(u,{headers:{authorization:"Bearer "+atob("${btoa(bearer)}")}})`;
    expect(vault.lens.body(message(page))).toBe(
      `f.password.value=atob("${handleOf(vault, password)}");fetch(u,{headers:{authorization:"Bearer "+atob("${handleOf(vault, bearer)}")}})`,
    );
  });

  test('in paths, header names and earlier headers', () => {
    const { lens } = new Vault([]);
    const headers = lens.headers([
      ['X-Echo', TOKEN],
      [`x-${TOKEN.toLowerCase()}`, '1'],
      ['X-Api-Key', TOKEN],
    ]);
    expect(headers.join(' ')).toBe('X-Echo,{{secret:1}} x-{{secret:1}},1 X-Api-Key,{{secret:1}}');
    expect(lens.url(`${SHOP}/reset/${TOKEN}/go`)).toBe(`${SHOP}/reset/{{secret:1}}/go`);
  });

  test("a cookie's decoded value, and the password within Basic", () => {
    const { lens } = vaultOf(
      exchange(request('/', { Cookie: `sid=s%3A${TOKEN}%2F1`, Authorization: `Basic ${btoa('ann:hunter2')}` })),
    );
    expect(blocks(lens.text(`ann s:${TOKEN}/1 hunter2`))).toBe('ann █ █');
  });

  test('Base64 that is wrapped over lines, or that holds an escaped value', () => {
    const vault = new Vault([]);
    vault.add(`${TOKEN}/1`);
    const wrapped = btoa(`${'x'.repeat(48)}${TOKEN}/1`).replace(/.{76}/, '$&\r\n');
    expect(blocks(vault.lens.text(wrapped))).toBe(`${'eHh4'.repeat(16)}█`);
    expect(blocks(vault.lens.text(btoa(`${TOKEN}\\/1`)))).toBe('█');
  });

  test.each(['password', 'admin', 'Administrator', 'a', '1234'])(
    'the password %s is masked only in its place',
    (password) => {
      const { lens } = vaultOf(exchange(login(password)));
      expect(blocks(lens.body(login(password)))).toBe('user=ann&password=█');
      expect(lens.text(`/${password}/users`)).toBe(`/${password}/users`);
    },
  );

  test.each(['hunter2', 'sunshine', 'correct horse battery', 'пароль-77'])(
    'the password %s is masked anywhere',
    (password) => {
      expect(blocks(vaultOf(exchange(login(password))).lens.text(`Hello ${password}!`))).toBe('Hello █!');
    },
  );

  test('a word that the tester fuzzed a password with is masked only there, and a token anywhere', () => {
    const vault = new Vault([]);
    for (const value of ['football', TOKEN]) vault.learn({ ...exchange(login(value)), source: 'tester' }, true);
    expect(blocks(vault.lens.body(login('football')))).toBe('user=ann&password=█');
    expect(blocks(vault.lens.text(`A football and ${TOKEN}`))).toBe('A football and █');
  });

  test('a passphrase that reads like a message is masked once it has been sent', () => {
    const sent = request('/login', {}, '{"password":"My password is long"}');
    expect(blocks(vaultOf(exchange(sent)).lens.body(sent))).toBe('{"password":"█"}');
  });

  test('a password that the tester typed is masked where it comes back', () => {
    const vault = new Vault([]);
    vault.lens.text('the password is hunter22');
    vault.maskTyped('password: wonderland');
    expect(blocks(vault.lens.text('Hello hunter22 wonderland'))).toBe('Hello █ █');
  });

  test('a placeholder in pasted code is no secret', () => {
    const vault = new Vault([]);
    const code = `Authorization: Bearer \${accessToken}`;
    expect([vault.maskTyped(code), vault.list()]).toEqual([code, []]);
  });

  test('no fragment matches, so a guess cannot be extended', () => {
    const vault = new Vault([]);
    vault.add(TOKEN);
    for (const guess of [TOKEN.slice(0, -1), TOKEN.slice(1), `${TOKEN.slice(0, -1)}!`, btoa(TOKEN.slice(0, -1))]) {
      expect(vault.lens.text(guess)).toBe(guess);
    }
  });

  test('overlapping secrets both go, and a handle is never masked', () => {
    const vault = new Vault([]);
    for (const value of ['abc123xyz', '123xyz789', 'secret']) vault.add(value);
    expect(vault.lens.text('abc123xyz789 secret')).toBe('{{secret:1}}{{secret:2}} {{secret:3}}');
  });

  test('stream messages teach secrets', () => {
    const vault = new Vault([]);
    const body = textBody(`42["auth",{"token":"${TOKEN}"}]`);
    vault.learnStreamMessage('wss://shop.example.test/live', { at: 0, direction: 'received', kind: 'text', body });
    expect(vault.list()).toMatchObject([{ value: TOKEN, byValue: true, uses: [{ origin: SHOP, place: 'response' }] }]);
  });
});

describe('poisoning', () => {
  test.each(['Content-Type', 'application/json', 'Unauthorized', 'HTTP/1.1', 'shop.example.test'])(
    '%s in a tool result',
    (word) => {
      const { lens } = new Vault([]);
      lens.text(`{"password":"${word}","token":"${word}"}`);
      expect(lens.text(`a ${word} b`)).toBe(`a ${word} b`);
    },
  );

  test('what the agent sends is not masked by value, even when it is echoed and read back', () => {
    const id = '507f1f77bcf86cd799439011';
    const sent = exchange(request(`/echo?q=${id}`), message(`{"token":"${id}"}`), 'agent');
    const vault = vaultOf(sent, exchange(login('order-4711'), message(), 'agent'));
    vault.lens.body(login('order-4711'));
    vault.lens.text(`{"token":"${id}"}`);
    expect(vault.lens.text(`/orders/${id} order-4711`)).toBe(`/orders/${id} order-4711`);
    expect(vault.list().flatMap(({ uses }) => uses)).toEqual([]);
  });
});

describe('records', () => {
  test('changes are given once, and restore the same handles', () => {
    const vault = vaultOf(exchange(request('/', { Cookie: `sid=${TOKEN}` })));
    const stored = vault.takeChanges();
    expect(stored).toEqual([
      {
        id: 1,
        value: TOKEN,
        label: 'cookie sid',
        masked: true,
        byValue: true,
        uses: [{ origin: SHOP, place: 'cookie sid' }],
      },
    ]);
    vault.learn(exchange(request('/again', { Cookie: `sid=${TOKEN}` })));
    expect(vault.takeChanges()).toEqual([]);
    const restored = new Vault(stored);
    expect(restored.lens.text(`${TOKEN} token=abc`)).toBe('{{secret:1}} token={{secret:2}}');
    expect(restored.takeChanges()).toMatchObject([{ id: 2, value: 'abc' }]);
  });

  test('a false match stays unmasked everywhere and is not learnt again', () => {
    const sent = request('/', { Cookie: `build=${TOKEN}` });
    const vault = vaultOf(exchange(sent));
    const { lens } = vault;
    expect(lens.headers(sent.headers)).not.toEqual(sent.headers);
    const { revision } = lens;
    vault.setMasked(1, false);
    vault.learn(exchange(sent));
    expect(lens.revision).not.toBe(revision);
    expect(lens.headers(sent.headers)).toEqual(sent.headers);
    expect(lens.text(`token=${TOKEN} ${btoa(TOKEN)}`)).toBe(`token=${TOKEN} ${btoa(TOKEN)}`);
    expect(vault.list()).toMatchObject([{ masked: false }]);
    vault.setMasked(1, true);
    expect(lens.text(TOKEN)).toBe('{{secret:1}}');
  });

  test('bad input is refused with its cause', () => {
    const vault = new Vault([]);
    expect(() => vault.add('  ')).toThrow('Enter the value');
    expect(() => vault.add('abc')).toThrow('too short');
    expect(() => vault.add('{{secret:1}}')).toThrow('is a handle');
    expect(() => vault.setMasked(9, false)).toThrow('no secret 9');
  });
});

describe('floods', () => {
  test('one response adds a bounded number of secrets, however often it is read, and leaks none', () => {
    const tokens = Array.from({ length: 3000 }, randomToken);
    const flood = message(JSON.stringify({ echo: tokens.at(-1), rows: tokens.map((token) => ({ token })) }));
    const vault = vaultOf(exchange(request('/'), flood));
    const masked = vault.lens.body(flood);
    expect(masked).not.toMatch(/[\da-f]{8}/);
    expect(vault.lens.body(flood)).toBe(masked);
    expect(vault.list()).toHaveLength(2000);
  });

  test('a text with too many credentials to check is withheld', () => {
    expect(new Vault([]).lens.text('"token":"a",'.repeat(100_001))).toMatch(/^\[withheld/);
  });

  test.each(['token=', 'eyJ', '<input a="', 'curl -u ', '; name="key"\n\n', '-----BEGIN PRIVATE KEY-----', '%25'])(
    'a secret is still masked after a long run of %j',
    (unit) => {
      const vault = new Vault([]);
      vault.add(TOKEN);
      expect(vault.lens.text(`${unit.repeat(50_000)} ${TOKEN}`).slice(-40)).toMatch(/\{\{secret:\d+\}\}$/);
    },
  );

  test('many secrets that share their start and end are told apart', () => {
    const vault = new Vault([]);
    const value = (index: number) => `${TOKEN}${index}${TOKEN}`;
    for (let index = 1; index <= 2000; index++) {
      vault.add(value(index));
      expect(vault.lens.text(`<${value(index)}>`)).toBe(`<{{secret:${index}}}>`);
    }
  });
});

test('mayOverlapHandle', () => {
  expect(
    ['secret', 'cret:12', '12', 'sid={', '}; lang', '7}} x', 'a{{secret:3}}b', 'e'].filter(
      (text) => !mayOverlapHandle(text),
    ),
  ).toEqual([]);
  expect(['ledger-needle', 'order 12', 'secrets', '{"a":1'].filter(mayOverlapHandle)).toEqual([]);
});

test('a path that a cookie holds is not hidden wherever it appears, but Base64 that starts with a slash is', () => {
  const cookies = [encodeURIComponent('/user/settings/account'), `/${TOKEN}`];
  const vault = vaultOf(
    ...cookies.map((value) => exchange(request('/'), message('', { 'Set-Cookie': `to=${value}` }))),
  );
  expect(blocks(vault.lens.text(`/user/settings/account /${TOKEN}`))).toBe('/user/settings/account █');
});
