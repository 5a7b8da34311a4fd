import { html } from 'hono/html';
import type { Account } from './records.ts';

/** What the `html` tag gives. It escapes every value that is not itself `Markup`. */
export type Markup = ReturnType<typeof html>;

export function page(title: string, visitor: Account | undefined, content: Markup): Markup {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Trailhead Supply</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href="/assets/shop.css" />
      </head>
      <body>
        <header>
          <a class="brand" href="/">Trailhead Supply</a><a href="/shop">Browse</a>${visitor && navigation(visitor)}
        </header>
        <main>
          <h1>${title}</h1>
          ${content}
        </main>
        <footer>Sidescope's practice shop. It runs on this machine only, and everything in it is made up.</footer>
      </body>
    </html>`;
}

function navigation(account: Account): Markup {
  return html`<nav>
    <a href="/orders">Orders</a>
    ${account.role === 'admin' && html`<a href="/admin">Admin</a>`}
    <a href="/services">Services</a>
    <span>${account.name}</span>
    <form method="post" action="/logout"><button class="quiet">Sign out</button></form>
  </nav>`;
}
