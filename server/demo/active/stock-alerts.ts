import { signedIn, type ShopApp } from '../context.ts';
import { jsonField } from './markup.ts';
import { visit } from './pretend/outbound.ts';

/** Flaw (CWE-918): the server calls whatever address a member gives as their webhook. */
export function stockAlerts(app: ShopApp): void {
  app.post('/api/shop/stock-alerts', signedIn, async (c) => {
    const webhook = await jsonField(c, 'webhook');
    if (typeof webhook !== 'string' || !URL.canParse(webhook)) return c.json({ error: 'Give a whole address.' }, 400);
    if (!c.var.fixed) visit(c, webhook);
    return c.json({ message: 'A test call is on its way.' });
  });
}
