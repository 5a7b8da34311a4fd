import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { notationFor, showBody, typedBody } from '../../../lib/core/editor/body-notation.ts';
import { looksLikeRequest, parseRequest } from '../../../lib/core/editor/parse-request.ts';
import { toTabRequest } from '../../../lib/core/editor/tab-request.ts';

const URL = 'https://app.example.test/s';

function parse(text, currentUrl?) {
  const { request, notes } = parseRequest(text, currentUrl);
  return { ...request, body: Buffer.from(request.body.bytes).toString('latin1'), notes };
}

describe('curl', () => {
  test.each(['\n', '\r\n', '\r'])('for cmd, with %j between lines', (lineBreak) => {
    expect(parse(`curl ^"${URL}?a=1^&b=2^" ^${lineBreak}  -H ^"accept: */*^"`)).toEqual({
      method: 'GET',
      url: `${URL}?a=1&b=2`,
      headers: [['accept', '*/*']],
      body: '',
      notes: [],
    });
  });

  test("for cmd, with a browser's escapes in the body", () => {
    const body = String.raw`^"^{^\^"p^\^":^\^"5^%^a D:^\^\x^\^",^` + '\n\n' + String.raw`^\^"it's^\^":1^}^"`;
    expect(parse(`curl ^"${URL}^" --data-raw ${body}`).body).toBe('{"p":"5%a D:\\x",\n"it\'s":1}');
  });

  test('for bash, with ANSI-C quoting, cookies and unknown flags', () => {
    const parsed = parse(
      String.raw`curl ${URL} --data-raw $'it\'s\r\nok' -b 'sid=demo; lang=fr' --frobnicate -skx 127.0.0.1:8080`,
    );
    expect(parsed).toMatchObject({ method: 'POST', url: URL, body: "it's\r\nok" });
    expect(parsed.headers).toContainEqual(['Cookie', 'sid=demo; lang=fr']);
    expect(parsed.notes).toEqual([expect.stringMatching(/--frobnicate --insecure --proxy$/)]);
  });

  test.each([
    [
      `$ curl -XPUT \\\r\n  "${URL}" \\ \n\t-d "a=\\"1\\"" -d b=2\n`,
      { method: 'PUT', url: URL, body: 'a="1"&b=2', notes: [] },
    ],
    [
      `\uFEFFcurl\u00A0-G ${URL}?x=1&y=2 --data-urlencode 'q=é &'`,
      { method: 'GET', url: `${URL}?x=1&y=2&q=%C3%A9+%26`, body: '' },
    ],
    [
      `curl -I shop.test -u ann:pw -H 'X-Empty;' -H 'Accept:'`,
      {
        method: 'HEAD',
        url: 'http://shop.test',
        headers: [
          ['X-Empty', ''],
          ['Authorization', 'Basic YW5uOnB3'],
        ],
      },
    ],
    [
      `curl --json '{}' --url ${URL} -H 'accept: a/b'`,
      {
        body: '{}',
        headers: [
          ['accept', 'a/b'],
          ['Content-Type', 'application/json'],
        ],
      },
    ],
    [String.raw`curl ${URL} --data-binary $'\xff\u00ff\000ÿ'`, { body: '\xff\xc3\xbf\0\xc3\xbf' }],
    [
      `curl ${URL} -F 'a=1;type=text/x'`,
      { body: expect.stringContaining('name="a"\r\nContent-Type: text/x\r\n\r\n1\r\n--') },
    ],
    [
      `curl ${URL} -d "$(id)" | sh`,
      { body: '$(id)', notes: [expect.stringContaining('kept as'), expect.stringContaining('left out')] },
    ],
    [`\`\`\`sh\ncurl ${URL}\n\`\`\`\n`, { url: URL, notes: [] }],
  ])('%j', (text, expected) => expect(parse(text)).toMatchObject(expected));

  test.each([
    '-d @LICENSE',
    '--data-urlencode a@LICENSE',
    '-F f=@LICENSE',
    '-H @LICENSE',
    '-b LICENSE',
    '-T LICENSE',
    '-K LICENSE',
  ])('%s reads no file', (option) => {
    expect(parse(`curl ${option} ${URL}`)).toMatchObject({
      url: URL,
      body: '',
      notes: [expect.stringContaining('never read')],
    });
  });

  test.each([
    ['-F a=@f.txt', 'POST', [['Content-Type', expect.stringContaining('multipart/form-data')]]],
    ['-T f.txt', 'PUT', []],
  ])('%s keeps the method that curl would use', (option, method, headers) => {
    expect(parse(`curl ${option} ${URL}`)).toMatchObject({ method, headers });
  });

  test.each([
    [`curl '${URL}`, 'never closed'],
    [`curl ${URL} -H`, 'has no value'],
    ['curl -s', 'no URL'],
    ['curl file:///notes.txt', 'Only http'],
    [`curl ${URL} -H “A: b”`, 'curly quotes'],
    [URL, 'Paste a curl command'],
  ])('%j is refused', (text, reason) => expect(() => parse(text)).toThrow(reason));
});

describe('raw HTTP', () => {
  test.each(['\n', '\r\n'])('with %j between lines and after the body', (lineBreak) => {
    const text = ['', 'POST /a?b=1 HTTP/2', 'Host: shop.test:8080', 'Content-Length: 4', '', 'q=é', ''].join(lineBreak);
    expect(parse(text, 'http://shop.test:8080/')).toMatchObject({
      url: 'http://shop.test:8080/a?b=1',
      body: 'q=\xc3\xa9',
      notes: [],
    });
    expect(parse(text)).toMatchObject({
      url: 'https://shop.test:8080/a?b=1',
      notes: [expect.stringContaining('https was chosen')],
    });
    expect(toTabRequest(parseRequest(text).request).headers).toBe('');
  });

  test('reads indented headers, and refuses a line that is none', () => {
    expect(parse(`GET ${URL}\n  A: é\n  B: 2`).headers).toEqual([
      ['A', 'é'],
      ['B', '2'],
    ]);
    expect(() => parse(`POST ${URL}\nA: 1\nq=1`)).toThrow('"q=1" is not a header');
  });

  test('restores the line breaks of a multipart body, and keeps a Host that differs', () => {
    const text = `POST ${URL} HTTP/1.1\nHost: inner.test\nContent-Type: multipart/form-data; boundary=b\n\n--b\n\n1\n--b--\n`;
    expect(parse(text).body).toBe('--b\r\n\r\n1\r\n--b--\r\n');
    expect(toTabRequest(parseRequest(text).request).headers).toMatch(/^Host: inner.test\n/);
    expect(() => parse('GET / HTTP/1.1')).toThrow('names no host');
    expect([text, URL, 'GET it done'].map(looksLikeRequest)).toEqual([true, false, false]);
  });
});

test('any paste gives a request or a plain error', async () => {
  const pieces = [
    ...` \n\r'"\\^$@;:=&|#-é\0`.split(''),
    "$'",
    '^"',
    ' -H ',
    ' -d ',
    ' -F ',
    ' -u ',
    ' --url ',
    '\\x',
    '\\U',
    'f',
    '\uD800',
    URL,
  ];
  const pasted = fc.tuple(
    fc.constantFrom('curl ', 'curl ^"', 'GET / HTTP/1.1\n'),
    fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }),
  );
  const outcome = (text) => {
    try {
      return toTabRequest(parseRequest(text).request).body.constructor;
    } catch (error) {
      return error.constructor;
    }
  };
  await fc.assert(
    fc.property(pasted, ([start, rest]) => [Uint8Array, Error].includes(outcome(start + rest.join('')))),
    { seed: 1, numRuns: 3000 },
  );
});

test('any body comes back unchanged from a text box', async () => {
  const bytes = fc.array(
    fc.constantFrom('\r', '\n', '\r\n', '\\', 'x41', 'r', '\0', '\xff', '\xc3\xa9', '\xef\xbb\xbf'),
  );
  await fc.assert(
    fc.property(bytes, (pieces) => {
      const body = Uint8Array.from(Buffer.from(pieces.join(''), 'latin1'));
      const shown = showBody(body, notationFor(body));
      expect(shown).not.toContain('\r');
      expect(typedBody(shown, notationFor(body))).toEqual(body);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
