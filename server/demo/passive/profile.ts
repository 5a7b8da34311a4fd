import { createHash } from 'node:crypto';
import { signedIn, type ShopApp } from '../context.ts';

/** Flaws (CWE-524, CWE-942, CWE-200): shared caches and sandboxed frames may have the profile, with its password hash. */
export function profile(app: ShopApp): void {
  app.get('/api/profile', signedIn, (c) => {
    const { username, name, password } = c.var.account;
    const details = { name, email: `${username}@trailhead.test` };
    if (c.var.fixed) return c.json(details);
    c.header('Cache-Control', 'public, max-age=5');
    c.header('Access-Control-Allow-Origin', 'null');
    c.header('Access-Control-Allow-Credentials', 'true');
    return c.json({ ...details, password_hash: createHash('sha256').update(password).digest('hex') });
  });
}
