import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { skillList } from '../../lib/protocol/sessions.ts';
import { SkillLibrary } from '../../server/skills/library.ts';
import { lastHistory, ofType, serve, tempDir } from './harness.ts';
import { call, inTurn, offered, realTools, setUp } from './set-up.ts';

const CLEAN = '---\nname: payments\ndescription: Test the checkout.\n---\n\nOne.\nTwo.\n';

function save(dataDir, folder, content, file = 'SKILL.md') {
  mkdirSync(join(dataDir, 'skills', folder), { recursive: true });
  writeFileSync(join(dataDir, 'skills', folder, file), content);
}

test('the built-in skills name only tools that exist', async () => {
  const { skills } = await new SkillLibrary(tempDir()).list();
  const named = skills.flatMap(({ body }) => body.match(/(?<=`)[a-z]+(_[a-z]+)+(?=`)/g));
  expect(Object.keys(realTools())).toEqual(expect.arrayContaining(named));
});

test('a skill is loaded on demand with its tools, and its use is shown', async () => {
  const script = inTurn(call('load_skill', { name: 'Access-Control' }), call('load_skill', { name: '../secrets' }));
  const { model, server, id } = await setUp(script, realTools());
  expect(ofType(await server.chat(id, 'Go'), 'TOOL_CALL_RESULT')).toMatchObject([
    { metadata: { outcome: 'done', skill: 'access-control' } },
    { metadata: { outcome: 'failed' }, content: expect.stringMatching(/no such skill.*triage/) },
  ]);
  expect(model.requests[0]).not.toContain('CWE-639');
  expect(lastHistory(model)[2].content).toContain('CWE-639');
  expect(offered(model.requests[1])).toContain('run_access_matrix');
});

test.each([
  ['a byte order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['blank lines above it and spaces after the dashes', `\n\n${CLEAN.replaceAll('---', '--- ')}`],
  [
    'a capital, a folded description and more fields',
    CLEAN.replace('pay', 'Pay').replace('Test the', '>\n  Test\n  the').replace('name', 'metadata:\n  v: 1\nname'),
  ],
  ['a file name in lower case', CLEAN, 'skill.md'],
])('a skill with %s reads like a clean one', async (_, content, file?) => {
  const dataDir = tempDir();
  save(dataDir, 'payments', content, file);
  expect(await new SkillLibrary(dataDir).read('payments')).toEqual({
    name: 'payments',
    description: 'Test the checkout.',
    body: 'One.\nTwo.',
    builtIn: false,
  });
});

test("each bad skill is reported with its cause, and the tester's good ones need no restart", async () => {
  const server = await serve();
  const list = async () => skillList.parse((await server.request('GET', '/api/v1/skills')).body);
  expect(await list()).toMatchObject({ skills: { length: 9 }, problems: [] });

  const bad = [
    ['# Only text', /between two lines of ---/],
    [CLEAN.replace('Test the', 'Use when: the'), /not YAML.*line 3.*quotes/],
    [CLEAN.replace('description', 'summary'), /needs a description/],
    [CLEAN.replace('One.\nTwo.', ''), /no instructions/],
    [Buffer.from(CLEAN, 'utf16le'), /not saved as UTF-8/],
    [CLEAN + 'x'.repeat(200_000), /larger than 100 KiB/],
    [CLEAN, /no SKILL.md/, 'SKILL.md.txt'],
  ];
  for (const [index, [content, , file]] of bad.entries()) save(server.dataDir, `bad-${index}`, content, file);
  save(server.dataDir, 'mine', CLEAN.replace('payments', 'triage'));
  const { skills, problems } = await list();
  expect(problems).toEqual(bad.map(([, cause]) => expect.stringMatching(cause)));
  expect(problems[0]).toMatch(/^skills\/bad-0 /);
  expect(skills.filter(({ builtIn }) => !builtIn)).toMatchObject([{ name: 'triage' }]);
  expect(skills).toHaveLength(9);
});
