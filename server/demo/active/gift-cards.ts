import type { ShopApp } from '../context.ts';
import { jsonField } from './markup.ts';
import { find } from './pretend/documents.ts';

const CARDS = [
  { code: 'FERN-2041', balance: 25 },
  { code: 'PINE-7730', balance: 80 },
];

/** Flaw (CWE-943): the code may be an object of operators, which finds a card without knowing it. Errors are hidden. */
export function giftCards(app: ShopApp): void {
  app.post('/api/shop/gift-cards/balance', async (c) => {
    const code = await jsonField(c, 'code');
    if (c.var.fixed && typeof code !== 'string') return c.json({ error: 'Give the code as text.' }, 400);
    const [card] = find(CARDS, { code });
    return c.json({ message: card ? `This card holds €${card.balance}.` : 'We know no such card.' });
  });
}
