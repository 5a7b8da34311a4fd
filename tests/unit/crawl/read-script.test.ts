import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readScript } from '../../../lib/core/crawl/read-script.ts';
import { Pace } from '../../../lib/core/traffic/search/pace.ts';

const read = (source) => readScript(source, new Pace(undefined));
const lines = async (source) =>
  (await read(source)).addresses.map(({ kind, method, address }) => [kind, method, address].filter(Boolean).join(' '));

test.each([
  ['fetch("/api/cart", { headers: h, method: "post" })', 'request POST /api/cart'],
  ['this.http.delete(`${this.base}/api/users/${user.id}/keys`)', 'request DELETE /api/users/{id}/keys'],
  ['x.open("PUT", "items/" + id)', 'request PUT items/{id}'],
  ['e.get("".concat(t, "/rest/a/").concat(n, "/b"))', 'request GET /rest/a/{value}/b'],
  ['const API = "/api/v2"; $.ajax({ url: API + "/me", type: "PATCH" })', 'request PATCH /api/v2/me'],
  ['[{ path: "admin/users", component: A }]', 'route admin/users'],
  ['a = b / 2; c = /"\\/no\\/such"/; d = "\\x2fescaped"', 'mention /escaped'],
  ['el.innerHTML = \'<a href="help.php">?</a>\'', 'mention help.php'],
  ['@@ # 0x; fetch("/after/errors")', 'request /after/errors'],
  ['const key = {{secret:4}}; fetch("/masked")', 'request /masked'],
])('%s', async (source, line) => expect((await lines(source)).at(-1)).toBe(line));

test('what only resembles an address is left out', async () => {
  expect(await lines('a("text/html", "/", "//", "and/or", "1/2", "/\\\\d+/g", cache.get("key"))')).toEqual([]);
});

test("a bundle's module names and a widget's data-action are no addresses", async () => {
  const modules = '({ "./node_modules/tippy.js/dist/tippy.esm.js"(e) {}, "./web_src/js/svg.ts"(e) {} })';
  expect(await lines(`${modules}; t = '<span data-cropper-action="ne"></span>'`)).toEqual([]);
});

test('parameters, libraries and the source map', async () => {
  const facts = await read(`/*! jQuery v3.7.1 | (c) */ new URLSearchParams(location.search).get("next");
    this.$route.query.debug; fetch("/a/b?sort=" + s + "&page=1"); "__reactFiber$" + r;\n//# sourceMappingURL=app.js.map`);
  expect([...facts.parameters]).toEqual(['next', 'debug', 'sort', 'page']);
  expect([...facts.libraries]).toEqual(['jquery 3.7.1', 'react']);
  expect(facts.sourceMap).toBe('app.js.map');
});

test('it says when it gives up on what is not a script', async () => {
  expect((await read('@ '.repeat(1000))).isPartial).toBe(true);
});

test('it reads any text without failing', async () => {
  const scraps = fc.constantFrom('`', '${', '}', '"', '/', '/*', '+', '.concat(', ')', 'a', '\\', '\n', '.', '/a/b');
  const source = fc.array(scraps, { maxLength: 40 }).map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(source, async (text) => (await read(text)).addresses.every(({ address }) => address !== '')),
    { seed: 1, numRuns: 500 },
  );
});
