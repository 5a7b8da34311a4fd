import { createHash, createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { openShop, SESSION } from './fixtures.ts';

const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const random = (seed) => createHash('md5').update(String(seed)).digest('hex');

test('encode_decode runs a chain, and masks what a step uncovers', async () => {
  const { add, call } = await openShop();
  expect(await call('encode_decode', { input: 'café 1', steps: ['url_encode', 'base64_encode'] })).toBe(
    btoa('caf%C3%A9%201'),
  );
  expect(await call('encode_decode', { input: 'ff00', steps: ['hex_decode'] })).toBe(
    '2 bytes that are not text, in hex: ff00',
  );
  await expect(call('encode_decode', { input: 'zz', steps: ['hex_decode'] })).rejects.toThrow('Step 1, hex_decode');
  await add({ headers: [['Cookie', `sid=${SESSION}`]] });
  const input = Buffer.from(SESSION).toString('hex');
  expect(await call('encode_decode', { input, steps: ['hex_decode', 'hex_encode'] })).toBe(
    Buffer.from('{{secret:1}}').toString('hex'),
  );
});

test('compute_hash agrees with Node, and takes a handle as its letters', async () => {
  const { call } = await openShop();
  expect(await call('compute_hash', { input: 'é', algorithm: 'md5' })).toBe(random('é'));
  expect(await call('compute_hash', { input: 'a', hmac_key: '' })).toBe(
    createHmac('sha256', '').update('a').digest('hex'),
  );
  expect(await call('compute_hash', { input: '{{secret:1}}', algorithm: 'md5' })).toContain(
    `${random('{{secret:1}}')}\n[A handle`,
  );
});

test('the scope tools read and change the rules', async () => {
  const { call } = await openShop([]);
  expect(await call('get_scope')).toMatch(/^The scope is empty.*\nRules of engagement: 10 requests a second/);
  await call('add_to_scope', { rule: '*.Shop.test' });
  expect(await call('add_to_scope', { rule: 'pay.shop.test', exclude: true })).toBe(
    'Added the exclude rule pay.shop.test.',
  );
  expect(await call('get_scope')).toContain('In scope: *.shop.test\nExcluded: pay.shop.test');
  expect(await call('check_scope', { url: 'https://a.shop.test/' })).toMatch(/^in/);
  expect(await call('check_scope', { url: 'https://pay.shop.test/' })).toMatch(/^out.*pay\.shop\.test/);
  await call('remove_from_scope', { rule: 'pay.shop.test' });
  expect(await call('check_scope', { url: 'https://pay.shop.test/' })).toMatch(/^in/);
  await expect(call('remove_from_scope', { rule: 'pay.shop.test' })).rejects.toThrow('get_scope lists');
  await expect(call('add_to_scope', { rule: '*' })).rejects.toThrow('*');
});

test('draft_request stores a tab with real values, and warns of a secret that would travel', async () => {
  const { add, call, workspace } = await openShop();
  const id = await add({ method: 'POST', headers: [['Cookie', `sid=${SESSION}`]], sent: 'a=1' });
  expect(await call('draft_request', { id, url: '/echo?leak={{secret:1}}', note: 'Try this' })).toContain(
    'Nothing was sent',
  );
  const { request, notes, ...tab } = await workspace.drafts.get(1);
  expect(tab).toMatchObject({ author: 'agent', originId: id });
  expect(request).toMatchObject({
    method: 'POST',
    url: `https://shop.test/echo?leak=${SESSION}`,
    headers: `Cookie: sid=${SESSION}`,
  });
  expect(notes).toEqual([expect.stringContaining('{{secret:1}}'), 'The agent says: Try this']);
  await expect(call('draft_request', { url: 'https://other.test/' })).rejects.toThrow('Out of scope');
  await expect(call('draft_request')).rejects.toThrow('Give a url');
});

describe('inspect_jwt', () => {
  const signature = 'c2lnbmF0dXJlU2lnbmF0dXJlOTk4ODc3';
  const jwt = `${part({ alg: 'HS256' })}.${part({ sub: 'alice', session_id: SESSION, exp: 1_000_000_000 })}.${signature}`;

  test('reads a token or its handle, with secret claims masked', async () => {
    const { add, call, setScope } = await openShop(['https://shop.test/api/']);
    await add({ url: '/api/me', headers: [['Authorization', `Bearer ${jwt}`]] });
    for (const token of [jwt, `Bearer ${jwt}`, '{{secret:1}}']) {
      expect((await call('inspect_jwt', { token })).split('\n')).toEqual([
        'Header: {"alg":"HS256"}',
        'Claims: {"sub":"alice","session_id":"{{secret:2}}","exp":1000000000}',
        'Expires: 2001-09-09T01:46:40.000Z (expired)',
        'The signature is withheld, and was not checked.',
      ]);
    }
    setScope(['other.test']);
    await expect(call('inspect_jwt', { token: '{{secret:1}}' })).rejects.toThrow('not known in the scope');
  });

  test('decodes no other secret', async () => {
    const { add, call } = await openShop();
    await add({ headers: [['Cookie', `session=${part({ user: 'alice' })}.${part({ at: 1 })}.${signature}`]] });
    await expect(call('inspect_jwt', { token: '{{secret:1}}' })).rejects.toThrow('not a JWT');
  });
});

describe('analyze_tokens', () => {
  const issuing = (count, token, sketch = {}) =>
    Array.from({ length: count }, (_, index) => ({
      url: '/login',
      answers: [['Set-Cookie', `sid=${token(index)}; Path=/`]],
      ...sketch,
    }));
  const analyze = async (sketches, args = {}) => {
    const { addAll, call } = await openShop();
    await addAll(sketches);
    return call('analyze_tokens', { name: 'sid', ...args });
  };

  test('tells random tokens from a counter', async () => {
    expect(await analyze(issuing(100, random))).toMatch(
      /100 issued, 100 distinct. Length 32, hexadecimal, 0 fixed positions. About 128 bits vary\.\n/,
    );
    expect(await analyze(issuing(100, (index) => `${SESSION}${100 + index}`))).toContain(
      '25 fixed positions. About 8 bits vary: weak, below 64. They rise in order',
    );
  });

  test('finds tokens in JSON and in forms', async () => {
    const sketches = Array.from({ length: 10 }, (_, index) => [
      { url: '/a', body: { data: { csrf: random(index) } } },
      { url: '/b', type: 'text/html', body: `<input value="${random(-index)}" name="csrf">` },
    ]);
    expect(await analyze(sketches.flat(), { name: 'csrf' })).toMatch(
      /^\$\.data\.csrf from GET \S+: 10 issued.*\nform field from GET \S+: 10 issued/,
    );
  });

  test('says the same of a few tokens whatever they are, however they were picked', async () => {
    const few = await analyze(issuing(2, random));
    expect(few).toContain('Too few to measure');
    expect(await analyze(issuing(2, (index) => `12345${index}`))).toBe(few);
    expect(
      await analyze([...issuing(2, random, { status: 201 }), ...issuing(50, (index) => random(index + 9))], {
        query: 'status:201',
      }),
    ).toBe(few);
  });

  test("guesses that the agent has had echoed are never measured beside the tester's token", async () => {
    const withGuesses = (first) => [
      ...issuing(9, (index) => `Z${random(index)}`),
      ...issuing(20, (index) => `${first}${random(index + 50)}`, { source: 'agent' }),
      ...issuing(1, () => `${first}echoed123456`, {
        source: 'agent',
        headers: [['Cookie', `sid=${first}echoed123456`]],
      }),
    ];
    const right = await analyze(withGuesses('Z'));
    expect(right).toContain('to the agent: 20 issued');
    expect(await analyze(withGuesses('Y'))).toBe(right);
  });
});
