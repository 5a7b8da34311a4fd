import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { postedForm, postForm, show } from './markup.ts';
import { render } from './pretend/template.ts';

/** Flaw (CWE-1336): the wording becomes part of a template with `${ }` tags. */
export function engraving(app: ShopApp): void {
  app.get('/shop/engraving', (c) => {
    const fields = html`<label>Wording <input name="wording" value="Happy trails" /></label>`;
    return show(c, 'Engraving', postForm(c, '/shop/engraving', 'Preview', fields));
  });

  app.post('/shop/engraving', postedForm, (c) => {
    const wording = c.var.field('wording');
    const template = 'Your ${item} will read: ' + (c.var.fixed ? '${wording}' : wording);
    return show(c, 'Engraving', html`<p class="card">${render('dollar', template, { item: 'mug', wording })}</p>`);
  });
}
