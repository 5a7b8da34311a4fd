import type { ShopApp } from '../context.ts';
import { find } from './pretend/documents.ts';

const TRAILS = [
  { name: 'Heron Lake loop', level: 'easy', km: 6 },
  { name: 'Old railway path', level: 'easy', km: 11 },
  { name: 'Quarry ridge', level: 'hard', km: 18 },
  { name: 'Staff survey route', level: 'unlisted', km: 23 },
];

/** Reads `level[$ne]=x` as an object and `level[$in][]=x` as a list in one, as Express and PHP do. */
function nestedParameter(query: URLSearchParams, name: string): unknown {
  const members = [...query].flatMap(([key, value]) => {
    const [, outer, member, list] = /^(\w+)\[([^\]]+)\](\[\d*\])?$/.exec(key) ?? [];
    return outer === name ? [[member, list ? query.getAll(key) : value]] : [];
  });
  return members.length > 0 ? Object.fromEntries(members) : query.get(name);
}

/** Flaw (CWE-943): brackets in the query string make an object, which the database reads as operators. */
export function trails(app: ShopApp): void {
  app.get('/api/shop/trails', (c) => {
    const level = nestedParameter(new URL(c.req.url).searchParams, 'level');
    if (c.var.fixed && typeof level !== 'string') return c.json({ error: 'Name a level.' }, 400);
    try {
      return c.json({ trails: find(TRAILS, { level }) });
    } catch (error) {
      return c.json({ error: `MongoServer${String(error)}` }, 500);
    }
  });
}
