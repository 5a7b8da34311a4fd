import type { ShopApp } from '../context.ts';
import { issuePass, isGenuine, claimedGuest } from './guest-pass.ts';

/** Flaw (CWE-347): a bearer token's signature is checked, unless the token says that its algorithm is `none`. */
export function savedItems(app: ShopApp): void {
  app.get('/api/shop/guest-pass', async (c) => c.json({ access_token: await issuePass(c) }));

  app.get('/api/shop/saved', async (c) => {
    const pass = c.req.header('Authorization')?.replace(/^Bearer /i, '') ?? '';
    const claimed = claimedGuest(pass);
    const accepted = (!c.var.fixed && claimed?.algorithm === 'none') || (await isGenuine(c, pass));
    if (!claimed || !accepted) return c.json({ error: 'The pass is not valid.' }, 401);
    return c.json({ message: `Saved for later by ${claimed.guest}: a rain jacket.` });
  });
}
