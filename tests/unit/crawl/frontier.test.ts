import { expect, test } from 'vitest';
import { Frontier } from '../../../lib/core/crawl/frontier.ts';
import { DEFAULT_CRAWL_LIMITS } from '../../../lib/core/crawl/plan.ts';
import { emptyVisit } from '../../../lib/core/crawl/visit.ts';

const ORIGIN = 'https://shop.test';
const many = (count, make) => Array.from({ length: count }, (_, place) => make(place));
const word = (place) => `w${String.fromCharCode(97 + (place % 26), 103 + Math.floor(place / 26))}`;

/** Gives the paths that are visited, on a site whose front page has these links. */
function walk(front, pageAt = (_path) => ({}), limits = {}) {
  const plan = { url: `${ORIGIN}/`, stateChanging: false, limits: { ...DEFAULT_CRAWL_LIMITS, ...limits } };
  const frontier = new Frontier(plan, plan.url);
  const paths = [];
  for (let stop = frontier.next(); stop; stop = frontier.next()) {
    const path = stop.url.slice(ORIGIN.length);
    const { links = [], ...more } = path === '/' ? { links: front } : pageAt(path);
    const leads = links.map((link) => ({ url: ORIGIN + link, via: 'a href', isGuess: false }));
    frontier.record(stop, { ...emptyVisit(), status: 200, leads, ...more });
    paths.push(path);
  }
  return paths.slice(1);
}

test('a few of many like pages are visited', () => {
  expect(walk(many(200, (id) => `/items/${id}`))).toHaveLength(4);
  expect(walk(many(200, (id) => `/wiki?title=${word(id)}`))).toHaveLength(11);
});

test('a few pictures of each folder are fetched', () => {
  expect(walk(many(60, (id) => `/icons/${word(id)}.png`))).toHaveLength(4);
});

test('like addresses are all visited for as long as their pages differ', () => {
  expect(
    walk(
      many(20, (id) => `/page?id=${id}`),
      (path) => ({ structure: path }),
    ),
  ).toHaveLength(20);
});

test('pages that are named by words, and the actions of one script, are never folded', () => {
  expect(walk(many(80, (id) => `/docs/${word(id)}`))).toHaveLength(80);
  expect(walk(many(40, (id) => `/index.php?action=${word(id)}`))).toHaveLength(40);
});

test('a wiki whose every page links to each of its actions has each action visited a few times', () => {
  const actions = many(12, word);
  const pageAt = (path) => {
    const id = /id=(\w+)/.exec(path)[1];
    return { links: actions.map((action) => `/wiki.php?id=${id}&do=${action}`) };
  };
  const front = many(60, (id) => `/wiki.php?id=${word(id)}`);
  const paths = walk(front, pageAt);
  const counts = actions.map((action) => paths.filter((path) => path.endsWith(`do=${action}`)).length);
  expect(Math.min(...counts)).toBeGreaterThan(1);
  expect(Math.max(...counts)).toBeLessThan(8);
});

test('mixes of known filters are folded, and a new parameter is still visited', () => {
  const filters = many(6, (place) => `${word(place)}=on`);
  const mixes = many(63, (mix) => `/list?${filters.filter((_, bit) => (mix + 1) & (1 << bit)).join('&')}`);
  const paths = walk([...mixes, '/list?debug=on']);
  expect(paths.length).toBeLessThan(16);
  expect(paths).toContain('/list?debug=on');
});

test('endless paging ends, and the pages after it are reached', () => {
  const pageAt = (path) => ({ links: path.startsWith('/list') ? [`/list?page=${Number(path.slice(11)) + 1}`] : [] });
  const paths = walk(['/list?page=1', '/about'], pageAt, { max_depth: 50 });
  expect(paths.length).toBeLessThan(7);
  expect(paths).toContain('/about');
});

test('an address that is waiting is dropped once a link shows that it deletes', () => {
  const notes = [{ method: 'GET', url: `${ORIGIN}/b`, why: 'left alone', isBarred: true }];
  expect(walk(['/a', '/b'], () => ({ notes }))).toEqual(['/a']);
});

test('it stops when its time is spent', () => {
  expect(walk(['/a', '/b', '/c'], () => ({ ms: 40_000 }), { max_minutes: 1 })).toEqual(['/a', '/b']);
});
