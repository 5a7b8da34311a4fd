import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { allowInlineScript, javascript, show } from './markup.ts';

/** Flaw (CWE-79): the page's script writes the address's fragment into the page as markup. */
export function guides(app: ShopApp): void {
  app.get('/shop/guides', (c) => {
    const content = html`<p><a href="#Packing">Packing</a> · <a href="#Weather">Weather</a></p>
      <section class="card">
        <h2 id="chapter"></h2>
        <p>Take less than you think, and one more layer.</p>
      </section>
      <script src="/assets/guides.js"></script>`;
    allowInlineScript(c);
    return show(c, 'Trail guides', content);
  });

  app.get('/assets/guides.js', (c) =>
    javascript(
      c,
      `function showChapter() {
  const chapter = decodeURIComponent(location.hash.slice(1)) || 'Packing';
  document.querySelector('#chapter').${c.var.fixed ? 'textContent' : 'innerHTML'} = chapter;
}
addEventListener('hashchange', showChapter);
showChapter();
`,
    ),
  );
}
