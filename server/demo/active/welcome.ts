import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { allowInlineScript, javascript, show } from './markup.ts';

/** Flaw (CWE-79): the page's script writes a query parameter into the document. The server never reflects it. */
export function welcome(app: ShopApp): void {
  app.get('/shop/welcome', (c) => {
    allowInlineScript(c);
    return show(c, 'Invitation', html`<p><script src="/assets/welcome.js"></script></p>`);
  });

  app.get('/assets/welcome.js', (c) =>
    javascript(
      c,
      `const friend = new URLSearchParams(location.search).get('from') ?? 'A friend';
${c.var.fixed ? 'document.currentScript.after' : 'document.write'}(friend + ' thinks that you will like it here.');
`,
    ),
  );
}
