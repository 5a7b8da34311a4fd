import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listedTools } from '../../../lib/catalog/index.ts';
import { isCommand } from '../../../lib/client/command-words.ts';
import { completions, parseCommand } from '../../../lib/client/slash-command.ts';

const SEEDED = { seed: 20_260_304, numRuns: 1000 };

describe('arguments', () => {
  test.each([
    ['/get_scope', {}],
    ['/get_exchange 12', { id: 12 }],
    ['/Get-Exchange  #12 ', { id: 12 }],
    ['/get_exchange {"id": 12, "max_tokens": null}', { id: 12 }],
    ['/read_body part=Response 12 100', { id: 12, part: 'response', offset: 100 }],
    ['/search_traffic', { query: '' }],
    ['/search_traffic status:5xx host:api', { query: 'status:5xx host:api' }],
    ['/search_traffic "not found" q=1 limit=5', { query: '"not found" q=1', limit: 5 }],
    [String.raw`/search_traffic body:~"a limit=\d+"`, { query: String.raw`body:~"a limit=\d+"` }],
    ["/search_traffic 'host:a OR host:b'", { query: 'host:a OR host:b' }],
    ['/replay_request 12 url=/api/orders/2?a=b&c=d', { id: 12, url: '/api/orders/2?a=b&c=d' }],
    [
      '/replay_request 12 body={"a": [1, "} b"]} follow_redirects=yes',
      { id: 12, body: '{"a": [1, "} b"]}', follow_redirects: true },
    ],
    [
      `/replay_request 1 set_headers="Accept: a, b" set_headers='X: "y"'`,
      { id: 1, set_headers: ['Accept: a, b', 'X: "y"'] },
    ],
    ['/replay_request 1 remove_headers=["a", "b"] body=', { id: 1, remove_headers: ['a', 'b'], body: '' }],
    ['/replay_batch query="" method=HEAD', { query: '', method: 'HEAD' }],
    ['/send_request GET http://a.test/?q=1', { method: 'GET', url: 'http://a.test/?q=1' }],
    [
      '/encode_decode aGk= base64_decode,hex_encode url_encode',
      { input: 'aGk=', steps: ['base64_decode', 'hex_encode', 'url_encode'] },
    ],
    ['/compute_hash {{secret:1}} MD5', { input: '{{secret:1}}', algorithm: 'md5' }],
    ["/compute_hash it's", { input: "it's" }],
    ['/compute_hash 007', { input: '007' }],
    [String.raw`/compute_hash "a\n\"b\" \d"`, { input: 'a\n"b" \\d' }],
  ])('%s', (text, args) => {
    expect(parseCommand(text).args).toEqual(args);
  });

  test.each([
    ['/nope', 'no tool named /nope'],
    ['/constructor', 'no tool named /constructor'],
    ['/exchange 1', 'Did you mean /get_exchange?'],
    ['/get_exchange', 'id: '],
    ['/get_exchange twelve', 'id: '],
    ['/get_exchange id=1 id=2', 'more than once'],
    ['/get_exchange {id: 1}', 'not valid JSON'],
    ['/get_scope now', 'Too many values'],
    ['/compute_hash "open', 'never closed'],
    ['/replay_request 1 body={"a": 1', 'never closed'],
    // Each of these would otherwise send something that the tester did not mean.
    ['/replay_request 12 ulr=/admin', 'no argument "ulr"'],
    ['/replay_batch host:a mehtod=HEAD', 'no argument "mehtod"'],
    ['/replay_batch', 'query: '],
  ])('%s is refused', (text, cause) => {
    expect(() => parseCommand(text)).toThrow(cause);
  });
});

test('a message that starts with a path or a space is not a command', () => {
  expect(['/api/orders leaks', '/robots.txt?', ' /admin', 'hello /get_scope'].filter(isCommand)).toEqual([]);
});

test('names complete, those that start with the text first', () => {
  expect(completions('/')).toHaveLength(listedTools.length);
  const names = completions('/re').map(({ name }) => name);
  expect(names.indexOf('replay_request')).toBeLessThan(names.indexOf('send_request'));
  expect(completions('/get_scope ')).toEqual([]);
});

test('any text survives quoting', async () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...'"\'\\ \n{[=n'.split('')), fc.string({ unit: 'binary', maxLength: 1 })),
  });
  await fc.assert(
    fc.property(text, text, (input, key) => {
      const quote = (value) => `"${value.replace(/["\\]/g, '\\$&')}"`;
      expect(parseCommand(`/compute_hash hmac_key=${quote(key)} ${quote(input)}`).args).toEqual({
        input,
        hmac_key: key,
      });
    }),
    SEEDED,
  );
});

test('any command gives valid arguments or a message, and never a crash', async () => {
  const pieces = [
    ...'"\'\\{}[]=,#  \n'.split(''),
    'id=',
    'url=',
    'query=',
    'steps=',
    '__proto__=',
    '12',
    'true',
    'a',
    '😀',
  ];
  const rest = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14 });
  await fc.assert(
    fc.property(fc.constantFrom(...listedTools), rest, (tool, text) => {
      let args;
      try {
        args = parseCommand(`/${tool.name} ${text}`).args;
      } catch (error) {
        return error.constructor === Error;
      }
      return tool.input.safeParse(args).success;
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});
