import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { runCommand, scratchFolder } from '../support/command.ts';
import { startModel } from '../support/model.ts';
import { launch, launchApart } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView, textOf } from '../support/worker-api.ts';
import { burp, entry, har, pairs } from '../unit/formats/builders.ts';

const SECRET = 'k7Qz9xLm2Vb8Rt4Wp6Ys';
const ALL = { offset: 0, limit: 1000 };

const at = (path, more = {}) =>
  entry({ ...more, request: { url: `https://shop.example.test${path}`, ...more.request } });
const withText = (text) => ({ response: { headers: pairs({ 'Content-Type': 'text/plain' }), content: { text } } });
const DAY = har(
  at('/echo', withText(`ledger ${SECRET}`)),
  at('/junk', withText('junk'.repeat(5000))),
  at('/login', { comment: 'Signs in', request: { headers: pairs({ Cookie: `sid=${SECRET}` }) } }),
  at('/upload', { request: { method: 'POST', postData: { mimeType: '', text: 'AP+ACg==', encoding: 'base64' } } }),
  at('/live', { response: { status: 101 }, _webSocketMessages: [{ type: 'send', time: 1, opcode: 1, data: 'ping' }] }),
  at('/junk/2'),
);
const DEFINITION = JSON.stringify({
  openapi: '3.0.0',
  info: { title: 'Shop', version: '1' },
  servers: [{ url: 'https://shop.example.test' }],
  paths: { '/orders': { get: { responses: {} } } },
});

describe('in the worker', () => {
  let model, app, view;

  beforeAll(async () => {
    model = await startModel(() => ({ text: 'Noted.' }));
    app = await launchApart({ env: model.env });
    view = await connectView(app.context);
  });
  afterAll(async () => {
    await app?.stop();
    await model?.close();
  });

  const upload = (content) =>
    view.page.evaluate(
      (base64) => globalThis.view.ask('importFile', [new File([Uint8Array.fromBase64(base64)], 'given')]),
      Buffer.from(content).toString('base64'),
    );
  async function download(method, ...args) {
    const read = async (call) => (await (await globalThis.view.ask(...call)).bytes()).toBase64();
    return Buffer.from(await view.page.evaluate(read, [method, args]), 'base64');
  }
  const rows = async (query = '') => (await view.ask('listTraffic', { query }, ALL)).rows;
  const everything = async () => Promise.all((await rows()).map(({ id }) => view.ask('getExchange', id)));
  const include = (text) => view.ask('addRules', [{ effect: 'include', text }]);
  const databases = () =>
    view.page.evaluate(async () =>
      (await indexedDB.databases()).map(({ name }) => name).toSorted((a, b) => a.localeCompare(b)),
    );

  async function converse(id, text) {
    await view.ask('watchSession', id);
    const before = (await view.chat()).length;
    await view.ask('sendMessage', id, text);
    await view.page.waitForFunction((index) => globalThis.view.chat[index]?.text === 'Noted.', before + 1);
  }

  /** Starts on a file that is long enough to be caught in the middle, and gives a way to await the outcome. */
  async function startLong(make) {
    await view.page.evaluate(`globalThis.long = view.ask('importFile', [${make}]).catch(({ message }) => message); 0`);
    await view.page.waitForFunction(() => globalThis.view.state.transfer?.fraction > 0, null, { polling: 5 });
    return () => view.page.evaluate(() => globalThis.long);
  }
  const LONG_HAR = `new File(['{"log":{"entries":[', ...Array(300).fill(new Blob([${JSON.stringify(`${JSON.stringify(at('/'))},`)}.repeat(1000)])), ']}}'], 'long.har')`;

  test('an import is stored out of scope, and reaches the agent masked once it is in scope', async () => {
    expect(await upload(DAY)).toEqual({ summary: '6 imported', notes: [], outOfScope: ['shop.example.test'] });
    expect(await rows('ledger')).toMatchObject([{ id: 1, source: 'import' }]);
    expect(JSON.stringify(await app.call('get_exchange', { id: 1 }))).not.toContain('ledger');
    await include('shop.example.test');
    await app.killWorker();
    expect(JSON.stringify(await app.call('get_exchange', { id: 1 }))).toContain('ledger {{secret:1}}');
    expect(await view.audit({ text: 'Import given' })).toMatchObject([{ outcome: 'done', result: '6 imported' }]);
  });

  test('an export is masked unless asked otherwise, and imports back the same', async () => {
    await view.ask('createEngagement', 'Export', '');
    await upload(DAY);
    const masked = (await download('exportHar', '-path:/junk')).toString();
    expect(JSON.parse(masked).log.entries).toHaveLength(4);
    expect(masked).not.toContain(SECRET);

    const [file, before] = [await download('exportHar', '', false), await everything()];
    expect((await view.audit({ text: 'Export as' })).map(({ detail }) => detail)).toEqual([
      'Export as unmasked HAR: all traffic',
      'Export as masked HAR: -path:/junk',
    ]);
    await view.ask('createEngagement', 'Copy', '');
    await upload(file);
    expect(await everything()).toEqual(before);
    expect(await download('exportHar', '', false)).toEqual(file);
  });

  test('Burp XML imports, a cut file keeps its start, and anything else is refused', async () => {
    await view.ask('createEngagement', 'Kinds', '');
    const response = Buffer.concat([
      Buffer.from('HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n'),
      gzipSync('marker'),
    ]);
    await upload(burp([{ request: 'GET /burp HTTP/1.1\r\n\r\n', response }]));
    expect(textOf((await view.exchange('marker')).response)).toBe('marker');
    expect(await upload(DAY.slice(0, -20))).toMatchObject({
      summary: '5 imported, the rest unreadable',
      notes: [expect.stringMatching(/past entry 5: it is cut short/)],
    });
    await expect(upload('Dear diary')).rejects.toThrow(/imports HAR/);
  });

  test('an API definition goes to the site map', async () => {
    expect((await upload(DEFINITION)).summary).toBe('1 endpoint added to the site map');
  });

  test('cancelling, or leaving the engagement, keeps what was stored and says how much', async () => {
    for (const end of [['cancelTransfer'], ['createEngagement', 'Elsewhere', '']]) {
      await view.ask('createEngagement', 'Long', '');
      const { id } = (await view.state()).engagement;
      const outcome = await startLong(LONG_HAR);
      await expect(view.ask('saveEngagement')).rejects.toThrow(/Importing long.har is under way/);
      await view.ask(...end);
      const [, count] = /^([\d,]+) imported, then cancelled$/.exec((await outcome()).summary);
      await view.ask('switchEngagement', id);
      expect(await view.state()).toMatchObject({ transfer: null, exchangeCount: Number(count.replaceAll(',', '')) });
      expect(await view.audit({ text: 'long.har' })).toMatchObject([{ outcome: 'cancelled' }]);
    }
  });

  test('DevTools entries are taken once, in scope, and not beside what was recorded', async () => {
    const target = await startTarget();
    onTestFinished(() => target.close());
    await view.ask('createEngagement', 'DevTools', '');
    await include(target.origin);
    const page = await app.context.newPage();
    await page.goto(`${target.origin}/seen`);
    const { startedAt } = await view.exchange('path:/seen');
    await page.close();
    const seen = (later) =>
      entry({ startedDateTime: new Date(startedAt + later).toISOString(), request: { url: `${target.origin}/seen` } });
    const entries = [seen(1), seen(20), seen(9000), at('/out'), null];
    expect(await view.ask('takeDevtoolsEntries', entries)).toBe(2);
    expect(await view.ask('takeDevtoolsEntries', entries)).toBe(0);
    await view.ask('updateEngagement', { recording: false });
    expect(await view.ask('takeDevtoolsEntries', [seen(50_000)])).toBe(0);
  });

  describe('a saved engagement', () => {
    let file, original;
    const snapshot = async () => ({
      exchanges: await everything(),
      har: (await download('exportHar', '', false)).toString(),
      secrets: await view.ask('listSecrets', '', ALL),
      tabs: await Promise.all((await view.ask('listTabs')).map(({ id }) => view.ask('getTab', id))),
      sites: await view.ask('siteMapLevel', undefined, '', ALL),
    });
    const edited = (change) => gzipSync(change(gunzipSync(file).toString()));

    async function transcript() {
      const [{ id }] = (await view.state()).sessions;
      await view.ask('watchSession', id);
      return { id, texts: (await view.chat()).map(({ text }) => text) };
    }

    beforeAll(async () => {
      await view.ask('createEngagement', 'Acme', 'Signed by the owner');
      await include('shop.example.test');
      await view.ask('updateEngagement', { mode: 'autonomous', tools: { replay_request: { approval: 'act' } } });
      await upload(DAY);
      await upload(DEFINITION);
      await view.ask('openTab', { exchangeId: 4 });
      await converse(crypto.randomUUID(), 'Remember the ledger');
    });

    test('is pruned by query, which frees its space', async () => {
      const before = await view.ask('storageUse');
      expect(await view.ask('prune', 'path:/junk')).toBe(2);
      expect((await view.ask('storageUse')).trafficBytes).toBeLessThan(before.trafficBytes - 20_000);
      expect(before.totalBytes).toBeGreaterThan(before.trafficBytes);
      expect((await view.state()).exchangeCount).toBe(4);
      expect(await view.audit({ text: 'Prune' })).toMatchObject([{ result: '2 exchanges erased' }]);
    });

    test('opens beside its original, with nothing lost and nothing allowed', async () => {
      original = { ...(await view.state()), content: await snapshot(), audit: await view.audit() };
      file = await download('saveEngagement');
      const { summary, notes } = await upload(file);
      expect(summary).toBe('Opened "Acme (2)": 4 exchanges, 1 conversation');
      expect(notes.join(' ')).toMatch(/Recording is off.*autonomous.*Act: replay_request/);

      const { engagement, engagements } = await view.state();
      const changed = {
        id: engagement.id,
        name: 'Acme (2)',
        mode: 'manual',
        recording: false,
        tools: { replay_request: {} },
      };
      expect(engagement).toEqual({ ...original.engagement, ...changed });
      expect(engagements).toHaveLength(original.engagements.length + 1);
      expect(await snapshot()).toEqual(original.content);
      const withoutSession = (logged) => ({ ...logged, sessionId: undefined });
      expect((await view.audit()).slice(2).map(withoutSession)).toEqual(original.audit.map(withoutSession));

      await upload(har(at('/next')));
      expect((await rows()).map(({ id }) => id)).toEqual([7, 5, 4, 3, 1]);
      const { id, texts } = await transcript();
      expect([id === original.sessions[0].id, texts]).toEqual([false, ['Remember the ledger', 'Noted.']]);
      await converse(id, 'And then?');
      expect(model.requests.at(-1)).toContain('Remember the ledger');
    });

    test.each([
      ['cut', () => file.subarray(0, -5), /damaged.*Nothing was opened/],
      ['without its end', () => edited((text) => text.replace(/.*\n$/, '')), /cut short/],
      [
        'with a repeated id',
        () => edited((text) => text.replace('"exchange":{"id":3', '"exchange":{"id":1')),
        /#1 is repeated/,
      ],
      ['with a bad secret', () => edited((text) => text.replace('"byValue"', '"other"')), /row of "secrets"/],
      ['newer', () => edited((text) => text.replace('"version":1', '"version":2')), /newer Sidescope/],
    ])('that is %s leaves nothing behind', async (_, make, reason) => {
      const before = [await databases(), (await view.state()).engagements, await view.ask('otherSessions')];
      await expect(upload(make())).rejects.toThrow(reason);
      expect([await databases(), (await view.state()).engagements, await view.ask('otherSessions')]).toEqual(before);
    });

    test('that was being opened when the worker died leaves nothing behind', async () => {
      const before = await databases();
      const [head] = gunzipSync(file).toString().split('\n');
      const row = '{"kind":"row","store":"seenHosts","row":[[1,2],"a",{"rule":1,"count":3},1]}\n';
      await startLong(
        `new File([${JSON.stringify(`${head}\n`)}, ...Array(999).fill(new Blob([${JSON.stringify(row)}.repeat(1000)]))], 'long')`,
      );
      await expect.poll(databases).not.toEqual(before);
      await app.killWorker();
      await expect.poll(databases).toEqual(before);
    });

    test('never drops a conversation in silence while the server is away', async () => {
      await app.killServer();
      const partial = await download('saveEngagement');
      expect((await view.state()).problems).toMatchObject([{ text: expect.stringMatching(/without.*1 conversation/) }]);
      expect((await upload(partial)).notes).toContainEqual(expect.stringMatching(/without.*1 conversation/));

      expect((await upload(file)).notes).toContainEqual(expect.stringContaining('until the agent server takes them'));
      expect(gunzipSync(await download('saveEngagement')).toString()).toContain('Remember the ledger');
      await app.restartServer();
      await view.ask('reconnect');
      await expect.poll(async () => (await transcript()).texts).toEqual(['Remember the ledger', 'Noted.']);
    });
  });
});

describe('start --import', () => {
  function given(files) {
    const folder = scratchFolder();
    onTestFinished(folder.remove);
    const args = Object.entries(files).flatMap(([name, content]) => {
      if (content !== undefined) writeFileSync(join(folder.path, name), content);
      return ['--import', join(folder.path, name)];
    });
    return {
      args,
      fail: () =>
        runCommand(['start', '--headless', '--port', '0', '--data-dir', join(folder.path, 'data'), ...args]).ended,
    };
  }

  test('is searchable when the line is printed, under a scope from a file', async () => {
    const other = gzipSync(har(entry({ request: { url: 'https://other.example.test/' } }), { request: null }));
    const { args } = given({ 'a "day".har': DAY, 'other.har.gz': other, 'scope.txt': 'shop.example.test\n' });
    const app = await launch({ args });
    onTestFinished(() => app.stop());
    expect(JSON.stringify(await app.call('search_traffic', { query: 'ledger' }))).toContain('/echo');
    expect(app.command.output.stdout).toMatch(/^\{.*\}\n$/);
    expect(app.command.output.stderr).toMatch(
      /scope.txt: 1 scope rule added[^]*"day".har: 6 imported\n.*1 imported, 1 skipped\n.*Entry 2.*\n.*--scope: other.example.test\n/,
    );
    expect(app.context.pages().map((page) => page.url())).toEqual(['about:blank']);
  });

  test.each([
    ['a missing file', { 'gone.har': undefined }, /gone.har does not exist/],
    [
      'a scope with an unclear exclusion',
      { 'scope.txt': '*.example.test\nbut not pay.example.test please\n' },
      /scope.txt: No rule was added/,
    ],
  ])('fails on %s', async (_, files, reason) => {
    expect(await given(files).fail()).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(reason) });
  });
});

test('files and stored traffic are read to the end while the worker keeps collecting garbage', async () => {
  const app = await launch({ args: ['--scope', 'shop.example.test'] });
  onTestFinished(() => app.stop());
  const view = await connectView(app.context);
  const worker = await app.worker();
  await worker.evaluate(() => void setInterval(() => (globalThis.ballast = new ArrayBuffer(2 ** 27)), 1));
  const importDay = (text) => globalThis.view.ask('importFile', [new File([text], 'day.har')]);
  for (let round = 1; round <= 8; round++) {
    await view.page.evaluate(importDay, DAY);
    const { text } = await app.call('search_traffic', { query: 'res.body:junk' });
    expect(Number.parseInt(text)).toBe(round);
  }
});
