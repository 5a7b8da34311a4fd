import type { Context, Hono } from 'hono';
import { createMiddleware } from 'hono/factory';
import type { Account } from './records.ts';
import type { Sessions } from './sessions.ts';

export interface ShopEnv {
  Variables: {
    /** True in the twin that has every flaw mended. */
    fixed: boolean;
    /** Ports that the shop's own requests never go to. */
    closedPorts: readonly number[];
    sessions: Sessions;
    visitor: Account | undefined;
  };
}
export type ShopApp = Hono<ShopEnv>;
/** The part of a context that is the same whichever middleware a route has. */
export type ShopContext = Pick<Context<ShopEnv>, 'var' | 'req' | 'header' | 'html' | 'body'>;

/** Lets only signed-in visitors through, and names them as `account`. */
export const signedIn = createMiddleware<ShopEnv & { Variables: { account: Account } }>(async (c, next) => {
  const { visitor } = c.var;
  if (!visitor) return c.req.path.startsWith('/api/') ? c.json({ error: 'Sign in first.' }, 401) : c.redirect('/login');
  c.set('account', visitor);
  return next();
});
