import { createMiddleware } from 'hono/factory';
import { html } from 'hono/html';
import { parse } from 'hono/utils/cookie';
import type { ShopContext, ShopEnv } from '../context.ts';
import { type Markup, page } from '../page.ts';
import { SESSION_COOKIE } from '../sessions.ts';
import type { Row } from './pretend/database.ts';

export function show(
  c: ShopContext,
  title: string,
  content: Markup,
  status: 200 | 404 | 500 = 200,
): Response | Promise<Response> {
  return c.html(page(title, c.var.visitor, content), status);
}

/** Lets injected script run on this page of the flawed shop. It still cannot load from, or call, another origin. */
export function allowInlineScript(c: ShopContext): void {
  if (!c.var.fixed) allowScripts(c, "'unsafe-inline' 'unsafe-eval'");
}

export function allowScripts(c: ShopContext, sources: string): void {
  const policy = `default-src 'self'; script-src 'self' ${sources}; img-src 'self' data:; frame-ancestors 'none'`;
  c.header('Content-Security-Policy', policy);
}

export function javascript(c: ShopContext, code: string): Response {
  return c.body(code, 200, { 'Content-Type': 'text/javascript; charset=utf-8' });
}

export function productList(rows: Row[]): Markup {
  if (rows.length === 0) return html`<p>There is nothing here at the moment.</p>`;
  const links = rows.map(({ id, name, price }) => html`<a href="/shop/items/${id}">${name}, €${price}</a>`);
  return html`<section class="card">${links}</section>`;
}

export function getForm(action: string, label: string, name: string, value: string): Markup {
  return html`<form class="card" action="${action}">
    <label>${label} <input name="${name}" value="${value}" /></label>
    <button>Show</button>
  </form>`;
}

const csrfToken = (c: ShopContext): string =>
  c.var.sessions.csrfToken(parse(c.req.header('Cookie') ?? '')[SESSION_COOKIE] ?? '');

export function postForm(c: ShopContext, action: string, button: string, fields: Markup): Markup {
  return html`<form class="card" method="post" action="${action}">
    <input type="hidden" name="csrf" value="${csrfToken(c)}" />
    ${fields}
    <button>${button}</button>
  </form>`;
}

/** Checks the token of a `postForm`, and gives its fields as `field`. */
export const postedForm = createMiddleware<ShopEnv & { Variables: { field: (name: string) => string } }>(
  async (c, next) => {
    const form = new URLSearchParams(await c.req.text());

    if (form.get('csrf') !== csrfToken(c)) return c.text('The form has expired. Load it again.', 403);
    c.set('field', (name) => form.get(name) ?? '');
    return next();
  },
);

/** One member of a JSON body, of whatever type the client chose. */
export async function jsonField(c: ShopContext, name: string): Promise<unknown> {
  const body: unknown = await c.req.json().catch(() => undefined);
  return new Map(Object.entries(body ?? {})).get(name);
}
