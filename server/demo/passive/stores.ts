import { html } from 'hono/html';
import { randomBytes } from 'node:crypto';
import { signedIn, type ShopApp } from '../context.ts';
import { page } from '../page.ts';

const SCRIPT = "document.querySelector('#stores').textContent = 'Exampleton and Sampleford';\n";

/** Flaws (CWE-798, CWE-540): the script holds a secret, made up at each start, and names a source map that is served. */
export function stores(app: ShopApp): void {
  const flawed = `const maps = { clientSecret: '${randomBytes(20).toString('hex')}' };\n${SCRIPT}`;

  app.get('/stores', signedIn, (c) => {
    const content = html`<p id="stores"></p>
      ${!c.var.fixed && html`<p class="tip"><a href="/assets/stores.js.map">Debugging symbols</a></p>`}
      <script type="module" src="/assets/stores.js"></script>`;
    return c.html(page('Store finder', c.var.account, content));
  });

  app.get('/assets/stores.js', (c) => {
    c.header('Content-Type', 'text/javascript');
    return c.body(c.var.fixed ? SCRIPT : `${flawed}//# sourceMappingURL=stores.js.map\n`);
  });

  app.get('/assets/stores.js.map', (c) => {
    if (c.var.fixed) return c.notFound();
    return c.json({ version: 3, sources: ['src/stores.js'], sourcesContent: [flawed], names: [], mappings: 'AAAA' });
  });
}
