import { html, raw } from 'hono/html';
import { randomUUID } from 'node:crypto';
import type { ShopApp } from '../context.ts';
import { allowInlineScript, allowScripts, show } from './markup.ts';

/** Flaw (CWE-79): a path segment is written into a script's string, which a quote can end. */
export function campaign(app: ShopApp): void {
  app.get('/shop/campaigns/:name', (c) => {
    const name = c.req.param('name');
    const literal = (c.var.fixed ? JSON.stringify(name) : `'${name}'`).replaceAll('<', '\\u003c');
    const nonce = randomUUID();
    allowScripts(c, `'nonce-${nonce}'`);
    allowInlineScript(c);
    const script = raw(`<script nonce="${nonce}">window.campaign = ${literal};</script>`);
    return show(
      c,
      'Seasonal sale',
      html`<p>Tents are a tenth cheaper this week.</p>
        ${script}`,
    );
  });
}
