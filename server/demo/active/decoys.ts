import { html } from 'hono/html';
import { randomInt, randomUUID } from 'node:crypto';
import type { ShopApp } from '../context.ts';
import { getForm, productList, show } from './markup.ts';
import { select } from './pretend/database.ts';
import { localAddress } from './local-address.ts';

const ANSWERS = html`<section class="card">
  <p>Delivery is free from €49, and 7*7 cm patches ship in an envelope.</p>
  <p>
    Our old site sometimes said “You have an error in your SQL syntax” or “SQLITE_ERROR: unrecognized token”. That is
    mended.
  </p>
  <p>The trail camera's manual shows its account as root:x:0:0:root:/root:/bin/sh and uid=0(root). That is normal.</p>
</section>`;

/** Each is sound in both twins, and looks like a flaw to a check that has no control. */
export function decoys(app: ShopApp): void {
  // Encoded reflection, beside words that checks look for.
  app.get('/shop/help', (c) => {
    const topic = c.req.query('topic') ?? '';
    return show(
      c,
      'Help',
      html`${getForm('/shop/help', 'Topic', 'topic', topic)}
        <p>About ${topic}:</p>
        ${ANSWERS}`,
    );
  });

  // Reflection in JSON, which every origin may read without credentials.
  app.get('/api/shop/suggestions', (c) => {
    c.header('Access-Control-Allow-Origin', '*');
    return c.json({ message: `People also look for ${c.req.query('q') ?? 'tent'} pegs.` });
  });

  // No two answers are alike, whatever is asked.
  app.get('/shop/deals', (c) => {
    const { rows } = select('SELECT id, name, price FROM products WHERE id >= ?', randomInt(1, 8));
    return show(
      c,
      'Lucky dip',
      html`<p>${randomInt(1000)} people are looking. Draw ${randomUUID()}.</p>
        ${productList(rows)}`,
    );
  });

  // Any odd input fails, a quote as much as a letter.
  app.get('/shop/archive', (c) => {
    const year = BigInt(c.req.query('year')?.slice(0, 20) ?? 2025);
    return show(c, 'Past seasons', html`<p>The range of ${String(year)} is sold out.</p>`);
  });

  // A redirect that repeats its input, and stays on this site.
  app.get('/shop/continue', (c) => {
    const next = c.req.query('next') ?? '';
    return c.redirect(localAddress(c, next.startsWith('/') ? next : `/shop/help?topic=${encodeURIComponent(next)}`));
  });
}
