import { html } from 'hono/html';
import { signedIn, type ShopApp } from '../context.ts';
import { postedForm, postForm, show } from './markup.ts';
import type { Program } from './pretend/programs.ts';
import { runShell } from './pretend/shell.ts';

const label: Program = ([owner = '']) => `This bag belongs to ${owner}\n`;

/** Flaw (CWE-78): the name goes into a command line between single quotes, which it can end. */
export function labels(app: ShopApp): void {
  app.get('/shop/labels', signedIn, (c) => {
    const fields = html`<label>Owner <input name="owner" value="${c.var.account.name}" /></label>`;
    return show(c, 'Luggage label', postForm(c, '/shop/labels', 'Preview', fields));
  });

  app.post('/shop/labels', signedIn, postedForm, (c) => {
    const owner = c.var.field('owner');
    const output = c.var.fixed ? label([owner], '') : runShell(`label '${owner}'`, { label });
    return show(c, 'Luggage label', html`<pre class="card">${output}</pre>`);
  });
}
