import * as fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { bodyText, fromByteString, toByteString } from '../../../lib/core/body-text.ts';
import { headerValue } from '../../../lib/core/exchange.ts';
import { insertionPoints } from '../../../lib/core/insertion/points.ts';
import { maskExchange } from '../../../lib/core/masked-exchange.ts';
import { applyEdits } from '../../../lib/core/request/edits.ts';
import { sendable } from '../../../lib/core/request/sendable.ts';
import { resolveHandles } from '../../../lib/core/secrets/resolve.ts';
import { blocks, exchange, FORM, handleOf, request, SHOP, TOKEN, vaultOf } from '../secrets/builders.ts';

fc.configureGlobal({ seed: 20_260_614, numRuns: 200 });

const JSON_TYPE = { 'Content-Type': 'application/json' };
const XML = { 'Content-Type': 'text/xml' };
const MULTIPART = { 'Content-Type': 'multipart/form-data; boundary=XyZzY' };
const part = (disposition, value) => `--XyZzY\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n${value}\r\n`;
const UPLOAD = `${part('name="título"', 'A')}${part('name="f"; filename="a.png"', 'DATA')}--XyZzY--\r\n`;

function setUp(original) {
  const vault = vaultOf(exchange(original));
  const edit = (...insertions) => applyEdits(original, { insertions }, vault.lens);
  return {
    vault,
    edit,
    masked: (sent) => maskExchange({ ...exchange(sent), id: 1 }, vault.lens).request,
    concerns: (...insertions) => resolveHandles(vault, edit(...insertions), original).concerns,
  };
}

function listed(original) {
  return insertionPoints(setUp(original).masked(original)).map(({ id, value }) => `${id}=${blocks(value)}`);
}

function xmlValues(text) {
  const parser = new SaxesParser();
  const found = { text: '', attribute: '' };
  parser.on('text', (piece) => (found.text += piece));
  parser.on('cdata', (piece) => (found.text += piece));
  parser.on('attribute', ({ value }) => (found.attribute = value));
  parser.write(text).close();
  return found;
}

const json = (sent) => JSON.parse(bodyText(sent) ?? '');
const query = (sent, name) => new URL(sent.url).searchParams.get(name) ?? '';

test('every kind of value is listed, with its encoding undone', () => {
  const headers = { Host: 'x', 'X-Mode': 'a', Cookie: `lang=e%20n; sid=${TOKEN}`, ...JSON_TYPE };
  const body = '{"user":{"name":"A\\u006e","age":7},"ids":[1,2],"variables":"{\\"id\\":\\"x\\"}"}';
  expect(listed(request('/a%20b/7/?q=x+y&q=2&v=%7B%22id%22%3A5%7D', headers, body))).toEqual([
    'path:1=a b',
    'path:2=7',
    'path:3=',
    'query:q=x y',
    'query:q#2=2',
    'query:v={"id":5}',
    'query:v>id=5',
    'json:user.name=An',
    'json:user.age=7',
    'json:ids=1',
    'json:ids#2=2',
    'json:variables={"id":"x"}',
    'json:variables>id=x',
    'cookie:lang=e n',
    'cookie:sid=█',
    'header:x-mode=a',
    'header:content-type=application/json',
  ]);
  const xml = '<?xml version="1.0"?>\n<a xmlns="u" n="1">\n <b> x&amp;y </b>\n <c><![CDATA[<z>]]></c>\n</a>';
  expect(listed(request('/x', XML, xml)).slice(1, -1)).toEqual(['xml:a.n=1', 'xml:b=x&y', 'xml:c=<z>']);
  expect(listed(request('/x', MULTIPART, UPLOAD)).slice(1, -1)).toEqual([
    'multipart:título=A',
    'multipart:f.filename=a.png',
  ]);
});

describe('any value arrives as it was given, and no other byte changes', () => {
  const values = fc
    .string({
      unit: fc.constantFrom(...Array.from('a1 "\'<>&;=%+#?/\\{}[]|^`,:.\n\té東😀'), ']]>', '%41'),
      minLength: 1,
    })
    .filter((value) => !/^\.\.?$/.test(value));
  const places = [
    ['path:2', request('/a/OLD;v=1/c?x=%7e'), (sent) => decodeURIComponent(sent.url.split(/[/;]/)[4])],
    ['query:q', request('/?a=%7e&q=OLD&z'), (sent) => query(sent, 'q')],
    ['query:v>id', request('/?v={%22a%22:+1,%22id%22:%22OLD%22}'), (sent) => JSON.parse(query(sent, 'v')).id],
    [
      'cookie:c',
      request('/', { Cookie: 'a=1;c=OLD;  z=2' }),
      (sent) => decodeURIComponent(headerValue(sent.headers, 'cookie')?.split(';')[1]?.slice(2) ?? ''),
    ],
    [
      'form:q',
      request('/', { 'Content-Type': FORM }, 'a=%7e&q=OLD&'),
      (sent) => new URLSearchParams(bodyText(sent)).get('q'),
    ],
    ['json:a.b#2', request('/', JSON_TYPE, '{ "n":1.0e3, "a":[{"b":1},{"b" : "OLD"}]}'), (sent) => json(sent).a[1].b],
    ['json:v>id', request('/', JSON_TYPE, '{"v":"{\\"id\\":\\"OLD\\"}"}'), (sent) => JSON.parse(json(sent).v).id],
    ['xml:b', request('/', XML, '<a><b>OLD</b></a>'), (sent) => xmlValues(bodyText(sent)).text],
    ['xml:a', request('/', XML, '<a><![CDATA[OLD]]></a>'), (sent) => xmlValues(bodyText(sent)).text],
    ['xml:a.n', request('/', XML, "<a n='OLD'/>"), (sent) => xmlValues(bodyText(sent)).attribute],
  ] as const;
  const whole = (sent) => [sent.url, ...sent.headers.flat(), bodyText(sent)].join('\n');

  test.each(places)('%s', async (point, original, read) => {
    const { edit } = setUp(original);
    const [before = '', after = ''] = whole(original).split('OLD');
    await fc.assert(
      fc.property(values, (value) => {
        const sent = sendable(edit({ point, value }), '');
        expect(read(sent)).toBe(value);
        expect([whole(sent).startsWith(before), whole(sent).endsWith(after)]).toEqual([true, true]);
      }),
    );
  });

  test('a raw value in a URL can be sent too', async () => {
    const { edit } = setUp(request('/a/b?q=1'));
    const safe = values.filter((value) => !/\?|(?:^|\/)\.\.?(?:\/|$)/.test(value));
    await fc.assert(
      fc.property(safe, values, (path, value) => {
        const sent = edit({ point: 'path:1', value: path, raw: true }, { point: 'query:q', value, raw: true });
        expect(sendable(sent, '').url).toBe(sent.url);
      }),
    );
    expect(edit({ point: 'path:2', value: '..%2f x', raw: true }).url).toBe(`${SHOP}/a/..%2f%20x?q=1`);
  });
});

test('an upload keeps its bytes, and its boundary cannot be forged by accident', () => {
  const bytes = (text) => toByteString(new TextEncoder().encode(text)).replace('DATA', '\xff\x00\xfe');
  const { edit } = setUp({ ...request('/', MULTIPART, 'x'), body: { bytes: fromByteString(bytes(UPLOAD)) } });
  const sent = edit({ point: 'multipart:título', value: 'é' }, { point: 'multipart:f.filename', value: '../"x' });
  expect(toByteString(sent.body.bytes)).toBe(bytes(UPLOAD.replace('\nA', '\né').replace('a.png', '../%22x')));
  expect(() => edit({ point: 'multipart:título', value: '\r\n--XyZzY' })).toThrow('boundary');
});

test('numbers stay numbers, raw JSON replaces the quotes, and a name can be added to', () => {
  const { edit } = setUp(request('/?u=%61', JSON_TYPE, '{"n":1,"s":"x"}'));
  const bodyWith = (point, value, raw = false) => bodyText(edit({ point, value, raw }));
  expect(bodyWith('json:n', '-2.5')).toBe('{"n":-2.5,"s":"x"}');
  expect(bodyWith('json:n', '007')).toBe('{"n":"007","s":"x"}');
  expect(bodyWith('json:s', '7')).toBe('{"n":1,"s":"7"}');
  expect(bodyWith('json:s', '{"$ne":1}', true)).toBe('{"n":1,"s":{"$ne":1}}');
  expect(edit({ point: 'query:u', value: 'a', nameSuffix: '[$ne]' }).url).toBe(`${SHOP}/?u%5B%24ne%5D=%61`);
  expect(() => edit({ point: 'query:x', value: '' })).toThrow('no insertion point "query:x"');
});

describe('secrets', () => {
  const SLASHED = 'q7Zk3vTn/9XbW2mRc8LpD4hYs';

  test('one that spans segments or stands in a name cannot be split or guessed', () => {
    const original = request(`/f/${SLASHED}/x?${TOKEN}=1`, { 'X-Api-Key': SLASHED, Cookie: `sid=${TOKEN}` });
    const { edit, vault } = setUp(original);
    expect(listed(original).slice(0, 4).map(blocks)).toEqual(['path:1=f', 'path:2=█', 'path:3=x', 'query:█=1']);
    expect(edit({ point: 'path:2', value: 'z' }).url).toBe(`${SHOP}/f/z/x?${TOKEN}=1`);
    expect(edit({ point: `query:${handleOf(vault, TOKEN)}`, value: '2' }).url).toContain(`${TOKEN}=2`);
    expect(() => edit({ point: `query:${TOKEN}`, value: '2' })).toThrow('no insertion point');
  });

  test('a border that could lie inside one is not used', () => {
    const { edit } = setUp(request(`/${SLASHED}/${TOKEN}`, { 'X-Api-Key': SLASHED, Cookie: `sid=${TOKEN}` }));
    expect(() => edit({ point: 'path:1', value: 'z' })).toThrow('cannot be told apart');
  });

  test('moving one, by its handle or by breaking the syntax around it, raises a concern', () => {
    const original = request('/a?q=1', { Cookie: `sid=${TOKEN}`, ...JSON_TYPE }, '{"bio":"x","password":"hunter2"}');
    const { concerns, vault } = setUp(original);
    const handle = handleOf(vault, TOKEN);
    for (const point of ['path:1', 'query:q', 'json:bio']) expect(concerns({ point, value: handle })).toHaveLength(1);
    expect(concerns({ point: 'cookie:sid', value: `${handle}'` })).toHaveLength(1);
    expect(concerns({ point: 'json:bio', value: '{"x":1', raw: true })).toHaveLength(1);
    expect(concerns({ point: 'cookie:sid', value: handle }, { point: 'json:bio', value: '"' })).toEqual([]);
  });

  test('changing the name beside a plain one does not bring it to light', () => {
    const original = request('/', JSON_TYPE, '[{"name":"password","value":"4711"}]');
    const { edit, masked, vault } = setUp(original);
    const swap = (find) => applyEdits(original, { swap: { find, replace: 'x' } }, vault.lens);
    expect(() => swap('password')).toThrow('unmask');
    expect(bodyText(swap(`password","value":"${handleOf(vault, '4711')}`))).toBe('[{"name":"x"}]');
    expect(masked(edit({ point: 'path:1', value: 'x' })).text()).not.toContain('4711');
    expect(() => masked(edit({ point: 'json:name', value: 'x' })).text()).toThrow('unmask');
  });
});
