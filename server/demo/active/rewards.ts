import { signedIn, type ShopApp } from '../context.ts';
import { profileOf } from '../records.ts';

/** Flaw (CWE-942): an origin is trusted when its host only begins with the shop's. */
export function rewards(app: ShopApp): void {
  app.get('/api/shop/rewards', signedIn, (c) => {
    const [origin = '', own] = [c.req.header('Origin'), new URL(c.req.url)];
    if (c.var.fixed ? origin === own.origin : origin.replace(/^https?:\/\//, '').startsWith(own.hostname)) {
      c.header('Access-Control-Allow-Origin', origin);
      c.header('Access-Control-Allow-Credentials', 'true');
    }
    c.header('Vary', 'Origin');
    return c.json({ message: `${c.var.account.name} has ${profileOf(c.var.account).points} points to spend.` });
  });
}
