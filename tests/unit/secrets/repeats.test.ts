import { expect, test } from 'vitest';
import { textBody } from '../../../lib/core/body-text.ts';
import { EMPTY_BODY } from '../../../lib/core/exchange.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';

const script = (origin, key) => ({
  source: 'browser',
  request: { method: 'GET', url: `${origin}/app.js`, headers: [], body: EMPTY_BODY },
  response: { status: 200, headers: [], body: textBody(`${'run();'.repeat(5000)} apiKey = "${key}";`) },
});

test('a large body is read again when it changes, or comes from another origin', () => {
  const vault = new Vault([]);
  const [first, second] = ['Hq7Lw2Zx9Kc4Vb8Nm3Tp', 'Yd5Rf8Gj1Ps6Ua3Ek9Wo'];
  for (const key of [first, first, second]) vault.learn(script('https://a.example.test', key));
  vault.learn(script('https://b.example.test', second));
  expect(vault.list().map(({ value, uses }) => [value, uses.length])).toEqual([
    [first, 1],
    [second, 2],
  ]);
});
