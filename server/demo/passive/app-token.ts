import { sign } from 'hono/jwt';
import { randomUUID } from 'node:crypto';
import { signedIn, type ShopApp } from '../context.ts';

const LIFE_SECONDS = 15 * 60;

function unsigned(claims: object): string {
  const parts = [{ alg: 'none', typ: 'JWT' }, claims];
  return `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.')}.`;
}

/** Flaws (CWE-347, CWE-613): the token is not signed and never expires. */
export function appToken(app: ShopApp): void {
  const key = randomUUID();
  app.get('/api/loyalty/token', signedIn, async (c) => {
    const claims = { sub: c.var.account.username, iat: Math.floor(Date.now() / 1000) };
    const token = c.var.fixed ? await sign({ ...claims, exp: claims.iat + LIFE_SECONDS }, key) : unsigned(claims);
    return c.json({ access_token: token });
  });
}
