import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteFinder } from '../../../lib/core/byte-finder.ts';

test('it finds what Buffer finds', async () => {
  const bytes = (minLength, maxLength) => fc.uint8Array({ min: 0, max: 2, minLength, maxLength });
  const check = (wanted, within, from) => {
    expect(new ByteFinder(wanted).indexIn(within, from)).toBe(Buffer.from(within).indexOf(wanted, from));
  };
  await fc.assert(fc.asyncProperty(bytes(1, 4), bytes(0, 60), fc.nat(12), check), { seed: 3, numRuns: 2000 });
});
