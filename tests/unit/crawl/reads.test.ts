import { expect, test } from 'vitest';
import { textBody } from '../../../lib/core/body-text.ts';
import { riskOfLook } from '../../../lib/core/crawl/labels.ts';
import { isDestructive, onlyReads } from '../../../lib/core/crawl/reads.ts';

function request(line, body = '') {
  const [method, path] = line.split(' ');
  const type = body.startsWith('{') || body.startsWith('[') ? 'application/json' : 'application/x-www-form-urlencoded';
  return { method, url: `https://shop.test${path}`, headers: [['Content-Type', type] as const], body: textBody(body) };
}

test.each([
  ['GET /orders/7'],
  ['GET /users?id=1&Submit=Submit'],
  ['GET /css/reset.css'],
  ['GET /icons/delete.png'],
  ['GET /users/create'],
  ['GET /blog/archive.html'],
  ['GET /blog/how-to-remove-a-stain'],
  ['GET /news/12-time-to-vote'],
  ['POST /search', 'q=delete&submit=Search'],
  ['POST /api/products/filter', '{"colour":"red"}'],
  ['POST /ajax.php', 'call=qsearch&q=tent'],
  ['POST /graphql', '{"query":"query Cart { cart }"}'],
  ['POST /rpc', '{"jsonrpc":"2.0","method":"getBalance"}'],
])('%s %s only reads', (line, body?) => expect(onlyReads(request(line, body))).toBe(true));

test.each([
  ['GET /messages/7/archive'],
  ['GET /cart/add?item=1'],
  ['GET /delete-all-my-old-files'],
  ['GET /index.php?r=post%2Fdelete'],
  ['GET /index.php?title=Tent&action=submit'],
  ['GET /notes?id=1&submit=Save'],
  ['GET /orders/7/submit'],
  ['GET /orders?id=7&submit=1'],
  ['GET /#/logout'],
  ['GET /settings?new_password=x'],
  ['PUT /search'],
  ['POST /comments', 'text=search'],
  ['POST /searches/saved/search', 'q=a'],
  ['POST /search', 'q=a&_method=PATCH'],
  ['POST /search', 'q=a&action=Save'],
  ['POST /search', '{"q":"a","deleteMatches":true}'],
  ['POST /graphql', '{"query":"mutation { search }"}'],
  ['POST /graphql', '[{"query":"{ me }"},{"query":"mutation { pay }"}]'],
  ['POST /graphql', '{"operationName":"Search"}'],
])('%s %s may change something', (line, body?) => expect(onlyReads(request(line, body))).toBe(false));

test.each([
  ['DELETE /notes/1', '', true],
  ['POST /notes/1', '_method=DELETE', true],
  ['POST /graphql', '{"query":"mutation { deleteNote }"}', true],
  ['POST /session', 'user=a&password=b', true],
  ['POST /notes', 'text=remove+me', false],
])('whether %s %s is destructive', (line, body, expected) => expect(isDestructive(request(line, body))).toBe(expected));

test.each([
  [' LOG OUT (ann) ', 'destructive'],
  ['🗑 Delete', 'destructive'],
  ['Konto löschen', 'destructive'],
  ['Add to basket', 'changing'],
  ['Mark Twain', undefined],
  ['Update on our plans for the spring', undefined],
])('the label "%s" is %s', (label, risk) => expect(riskOfLook({ labels: [label], hints: '' })).toBe(risk));
