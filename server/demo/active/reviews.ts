import { html, raw } from 'hono/html';
import type { ShopApp } from '../context.ts';
import { allowInlineScript, postedForm, postForm, show } from './markup.ts';

const MAX_REVIEWS = 30;
const MAX_LENGTH = 1000;

/** Flaw (CWE-79): a review is stored, and shown to everyone unencoded. Its author's name is encoded. */
export function reviews(app: ShopApp): void {
  let latest = [{ author: 'Sam', review: 'The tent stood through a wet week.' }];

  app.get('/shop/reviews', (c) => {
    const fields = html`<label>Name <input name="author" /></label>
      <label>Review <textarea name="review"></textarea></label>`;
    const cards = latest.map(
      ({ author, review }) =>
        html`<article class="card">
          <h2>${author}</h2>
          <p>${c.var.fixed ? review : raw(review)}</p>
        </article>`,
    );
    allowInlineScript(c);
    return show(c, 'Reviews', html`${postForm(c, '/shop/reviews', 'Post review', fields)}${cards}`);
  });

  app.post('/shop/reviews', postedForm, (c) => {
    const field = (name: string): string => c.var.field(name).slice(0, MAX_LENGTH);
    latest = [{ author: field('author'), review: field('review') }, ...latest].slice(0, MAX_REVIEWS);
    return c.redirect('/shop/reviews', 303);
  });
}
