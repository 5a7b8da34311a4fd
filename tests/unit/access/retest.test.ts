import { expect, test } from 'vitest';
import { judgeWritten } from '../../../lib/core/access/retest.ts';
import { exchange } from './builders.ts';

const URL = '/search/7?q=%3Cb%3Emark';
const FLAWED = '<h1>Results</h1><p>Nothing for <b>mark</p>';
const MARKED = [{ part: 'response.body', text: '<b>mark' }];
const SIGN_IN = [302, '', [['Location', '/login']]];
const control = (now) => ({ original: exchange('/search/8?q=a', 'Found'), fresh: exchange('/search/8?q=a', now) });

test.each([
  ['the highlight is there', FLAWED, MARKED, {}, 'still present'],
  ['it is escaped', '<h1>Results</h1><p>Nothing for &lt;b>mark</p>', MARKED, {}, 'fixed'],
  ['the answer is the same', FLAWED, [], {}, 'still present'],
  ['the answer has only changed', '<h1>Results</h1><p>Nothing for &lt;b>mark</p>', [], {}, 'inconclusive'],
  ['it is forbidden', [403, ''], [], {}, 'fixed'],
  ['the server fails', [500, ''], MARKED, {}, 'inconclusive'],
  ['the route is gone', [404, ''], MARKED, {}, 'inconclusive'],
  ['the route is gone for the control too', [404, ''], MARKED, { control: control([404, '']) }, 'inconclusive'],
  ['only the proof gets a 404', [404, ''], MARKED, { control: control('Found') }, 'fixed'],
  ['the session is dead', SIGN_IN, MARKED, { health: 'signed out' }, 'inconclusive'],
  ['the session may be dead', SIGN_IN, MARKED, { health: 'unknown' }, 'inconclusive'],
  ['a visitor must now sign in', SIGN_IN, MARKED, { health: undefined }, 'fixed'],
])('when %s', (_, now, highlights, more, verdict) => {
  const replay = { original: exchange(URL, FLAWED), fresh: exchange(URL, now), health: 'signed in', ...more };
  expect(judgeWritten(replay, highlights).verdict).toBe(verdict);
});
