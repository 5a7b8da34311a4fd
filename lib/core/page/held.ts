import { z } from 'zod';
import { MIN_VALUE_LENGTH } from '../secrets/randomness.ts';

const entries = z.array(z.object({ name: z.string(), value: z.string() }));

/** The web storage of one origin. */
export const siteStorage = z.object({ local: entries, session: entries });
export type SiteStorage = z.infer<typeof siteStorage>;

export function storageHolds(storage: SiteStorage | undefined, token: string): boolean {
  const values = storage ? [...storage.local, ...storage.session] : [];
  return token.length >= MIN_VALUE_LENGTH && values.some(({ value }) => value.includes(token));
}

export interface HeldCookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  expires?: number;
  /** Missing for a cookie of a saved identity, which does not keep them. */
  flags?: { httpOnly: boolean; secure: boolean; sameSite?: string };
}
