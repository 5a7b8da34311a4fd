import { decode, sign, verify } from 'hono/jwt';
import type { ShopContext } from '../context.ts';

const LIFE_SECONDS = 24 * 60 * 60;

/** A signed JSON Web Token that names a guest. */
export function issuePass(c: ShopContext): Promise<string> {
  const iat = Math.floor(Date.now() / 1000);
  return sign({ sub: 'guest-2041', iat, exp: iat + LIFE_SECONDS }, c.var.sessions.keyFor('guest pass'));
}

export function isGenuine(c: ShopContext, pass: string): Promise<boolean> {
  return verify(pass, c.var.sessions.keyFor('guest pass'), 'HS256').then(
    () => true,
    () => false,
  );
}

/** What a pass says of itself, unchecked. */
export function claimedGuest(pass: string): { guest: string; algorithm: string } | undefined {
  try {
    const { header, payload } = decode(pass);
    return typeof payload.sub === 'string' ? { guest: payload.sub, algorithm: header.alg.toLowerCase() } : undefined;
  } catch {
    return undefined;
  }
}
