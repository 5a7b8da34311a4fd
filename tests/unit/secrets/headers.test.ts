import { expect, test } from 'vitest';
import { Vault } from '../../../lib/core/secrets/vault.ts';

test.each(['X-Access', 'X-Identity', 'X-Login'])('%s is masked as a credential', (name) => {
  expect(new Vault([]).lens.headers([[name, 'Hq7Lw2Zx9Kc4Vb8Nm3Tp']])).toEqual([[name, '{{secret:1}}']]);
});
