import { randomUUID } from 'node:crypto';
import { serve, type Site } from '../harness/local.ts';

export const PAGE_COUNT = 20;
const CALLS_A_PAGE = 15;

export interface BrowsedSite extends Site {
  credentials: readonly string[];
  /** One for each API response served. */
  receipts: string[];
  /** Held by one response only. */
  needle: string;
}

/** A sign-in, then pages that each make API calls with a cookie and a bearer token. */
export async function startBrowsedSite(): Promise<BrowsedSite> {
  const token = (): string => randomUUID().replaceAll('-', '');
  const [password, cookie, bearer, needle] = [token(), token(), token(), `INV-${token().slice(0, 8)}`];
  const receipts: string[] = [];
  const scripts: Record<string, string> = {
    enter: `fetch('/session', { method: 'POST', body: new URLSearchParams({ login: 'ann', password: atob('${btoa(password)}') }) })
      .then((reply) => reply.json()).then(({ token }) => { localStorage.token = token; })`,
    list: `for (let row = 0; row < ${CALLS_A_PAGE}; row++)
      fetch('/rows' + location.search + '&row=' + row, { headers: { authorization: 'Bearer ' + localStorage.token } }).then((reply) => reply.json())`,
  };
  const site = await serve(({ url = '' }, response) => {
    const [name = ''] = url.slice(1).split('?');
    const script = scripts[name];
    response.setHeader('content-type', script ? 'text/html' : 'application/json');
    if (script) return void response.end(`<link rel=icon href=data:,><h1>${name}</h1><script>${script}</script>`);
    if (name === 'session')
      return void response.setHeader('set-cookie', `auth=${cookie}; HttpOnly`).end(JSON.stringify({ token: bearer }));
    const receipt = `r${token().slice(0, 12)}`;
    receipts.push(receipt);
    const rows = Array.from({ length: 18 }, (_, index) => ({
      position: index,
      product: `Desk lamp, model ${index}`,
      cents: 2400 + index * 35,
      available: index % 4 !== 0,
    }));
    response.end(JSON.stringify({ receipt, rows, invoice: url.endsWith('page=9&row=4') ? needle : null }));
  });
  return { ...site, credentials: [password, cookie, bearer], receipts, needle };
}
