import { handleFor } from './handle.ts';
import { clearsFloor, MIN_VALUE_LENGTH } from './randomness.ts';
import type { Vault } from './vault.ts';

const LONGEST_KEPT = 16 * 1024;

/** The handle of a value that a page holds, whatever it looks like. One too short or too long to keep has none. */
export function handleOfStored({ registry, lens }: Vault, value: string, label: string): string | undefined {
  if (value.length < MIN_VALUE_LENGTH || value.length > LONGEST_KEPT) return undefined;
  // Masking learns the tokens inside it.
  lens.text(value);
  const known = registry.withValue(value);
  const secret = known ?? registry.create(value, label);
  if (!known && /^[\w.~+/=%-]{16,}$/.test(value) && clearsFloor(value, 'possible', 'unknown'))
    registry.maskByValue(secret);
  return handleFor(secret.id);
}
