import { html } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { getForm, show } from './markup.ts';
import type { Program } from './pretend/programs.ts';
import { runShell } from './pretend/shell.ts';

const track: Program = ([number = '']) =>
  number === 'TH2041' ? 'Parcel TH2041 left the depot this morning.\n' : `The courier has no parcel ${number}.\n`;

/** Flaw (CWE-78): the parcel's number goes into a command line, unquoted. */
export function parcels(app: ShopApp): void {
  app.get('/shop/parcels', (c) => {
    const number = c.req.query('number') ?? '';
    const output = c.var.fixed ? track([number], '') : runShell(`track ${number}`, { track });
    return show(
      c,
      'Track a parcel',
      html`${getForm('/shop/parcels', 'Parcel number', 'number', number)}
        <pre>${output}</pre>`,
    );
  });
}
