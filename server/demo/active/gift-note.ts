import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { getForm, show } from './markup.ts';
import { render } from './pretend/template.ts';

/** Flaw (CWE-1336): the message becomes part of a template with `{{ }}` tags. */
export function giftNote(app: ShopApp): void {
  app.get('/shop/gift-note', (c) => {
    const message = c.req.query('message') ?? '';
    const values = { shop: 'Trailhead Supply', message };
    const note = render('braces', `${c.var.fixed ? '{{ message }}' : message} (wrapped by {{ shop }})`, values);
    return show(
      c,
      'Gift note',
      html`${getForm('/shop/gift-note', 'Message', 'message', message)}
        <p class="card">${note}</p>`,
    );
  });
}
