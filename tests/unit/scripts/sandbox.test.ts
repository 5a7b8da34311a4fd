import { expect, test } from 'vitest';
import { SCRIPT_LIMITS } from '../../../lib/core/scripts/limits.ts';
import { Sandbox } from '../../../lib/core/scripts/sandbox.ts';
import { savedScript } from '../../../lib/core/scripts/stored.ts';

/** `echo` gives its `text`, and `fail` throws it. */
async function run(code, { args = '{}', ...limits } = {}) {
  const [log, calls] = [[], []];
  const ended = Promise.withResolvers();
  const sandbox = await Sandbox.open({ ...SCRIPT_LIMITS, ...limits }, (message) => {
    if (message.kind === 'end') ended.resolve(message);
    if (message.kind === 'log') log.push(message.text);
    if (message.kind !== 'call') return;
    calls.push(message.tool);
    const { text = '' } = JSON.parse(message.args);
    setImmediate(() => sandbox.reply({ kind: 'reply', number: message.number, ok: message.tool === 'echo', text }));
  });
  sandbox.start({ code, args, tools: ['echo', 'fail'] });
  const { ok, text } = await ended.promise;
  return { ok, text, log, calls };
}

test('a script has tools, arguments, a log and a result', async () => {
  const code = `
    const texts = await Promise.all(args.rows.map((text) => tools.echo({ text })));
    log('got', texts.length, { big: 1n }, new Set([1]), undefined);
    console.log(await tools.fail({ text: 'No.' }).catch((error) => error.message));
    return ids(texts.join('\\n')); // The last line may be a comment.`;
  expect(await run(code, { args: JSON.stringify({ rows: ['#3 GET', '  #9 quoted', '#12 POST'] }) })).toEqual({
    ok: true,
    text: '[3,12]',
    log: ['got 3 {"big":"1"} [1] undefined', 'No.'],
    calls: ['echo', 'echo', 'echo', 'fail'],
  });
});

test('any text crosses whole, both ways', async () => {
  const text = 'a\0b\ud800é😀\u2028';
  const code = 'const text = await tools.echo(args); log(text); return text;';
  expect(await run(code, { args: JSON.stringify({ text }) })).toMatchObject({ text, log: [text] });
});

test('a call that is not awaited still ends before the script does', async () => {
  expect(await run('tools.echo().then(() => log("late")); return 1;')).toMatchObject({ text: '1', log: ['late'] });
});

test('nothing of the host is in reach', async () => {
  const names = ['fetch', 'chrome', 'process', 'require', 'setTimeout', 'WebAssembly', 'postMessage', 'std', 'os'];
  const code = 'const top = log.constructor("return this")(); return args.filter((name) => name in top);';
  expect((await run(code, { args: JSON.stringify(names) })).text).toBe('[]');
  expect(await run('await import("node:fs");')).toMatchObject({ ok: false, text: expect.stringContaining('module') });
});

test.each([
  ['\nlet x = ;', /^Line 2: SyntaxError/],
  ['await tools.echo();\n\nnull.x;', /^Line 3: TypeError/],
  ['\n\n\nawait tools.fail({ text: "Out of scope." });', /^Line 4: fail: Out of scope\.$/],
  ['\ntools.run_script({});', /^Line 2: .* no tool named run_script/],
  ['throw { code: 5 };', /^It threw {"code":5}/],
  ['await new Promise(() => {});', /nothing will settle/],
  ['const f = () => f() + 1; f();', /stack/],
  ['JSON.parse("[".repeat(1e5));', /stack/],
  ['const all = []; for (;;) all.push(new Uint8Array(1e6));', /more than 20 MiB/],
  ['const all = []; for (;;) all.push({ list: [1, 2, 3] });', /more than 20 MiB/],
  ['tools.echo({ text: "x".repeat(1e6) });', /arguments had over/],
])('%j fails with its cause', async (code, cause) => {
  expect(await run(code, { memoryMib: 20 })).toMatchObject({ ok: false, text: expect.stringMatching(cause) });
});

test.each([
  'for (;;) try { for (;;); } catch {}',
  'for (;;) await 0;',
  'const again = () => void Promise.resolve().then(again); again();',
  '/(a+)+$/.test("a".repeat(50) + "!");',
  'for (;;) { await tools.echo(); for (const start = Date.now(); Date.now() - start < 10; ); }',
])('%j runs out of time', async (code) => {
  expect(await run(code, { computeMs: 50 })).toMatchObject({ ok: false, text: expect.stringContaining('computed') });
});

test('calls, the log and the result are bounded', async () => {
  const flood = await run('for (;;) try { tools.echo(); } catch {}', { calls: 5 });
  expect([flood.calls.length, flood.text]).toEqual([5, expect.stringContaining('more than 5 tool calls')]);
  const wordy = await run('for (let n = 0; n < 1000; n++) log("123456789"); return "x".repeat(40);', { logChars: 25 });
  expect(wordy.log).toEqual(['123456789', '123456789', '12345\n[The log ends here: it keeps 25 characters.]']);
  expect(wordy.text).toBe(`${'x'.repeat(25)}…(+15 chars)`);
});

test('a saved engagement cannot vouch for its scripts', () => {
  const saved = { name: 'a', code: '', author: 'tester', trusted: true, updatedAt: 1 };
  expect(savedScript.parse(saved)).toEqual({ ...saved, trusted: false });
});
