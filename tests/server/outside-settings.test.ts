import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { describeTools } from '../../lib/engine/link/tool-list.ts';
import { runCommand } from '../support/command.ts';

const DATA_DIR = `/tmp/Zoë's "data" $HOME \\ \`id\``;
const launch = {
  command: process.execPath,
  args: [join(import.meta.dirname, '../../scripts/sidescope.js'), 'mcp', '--data-dir', DATA_DIR],
};
const settings = (client, dataDir = DATA_DIR) => runCommand(['mcp', '--settings', client, '--data-dir', dataDir]).ended;

test("each client's settings give the real paths, as its own parser reads them", { timeout: 60_000 }, async () => {
  const [claude, codex, cursor, code] = await Promise.all(
    ['claude-code', 'codex', 'Cursor', 'VS Code'].map(async (client) => (await settings(client)).stdout),
  );
  const words = execFileSync('sh', ['-c', claude.replace(/^claude/, String.raw`printf '%s\n'`)], { encoding: 'utf8' });
  const adding = 'mcp add --transport stdio --scope user sidescope --'.split(' ');
  expect(words.trimEnd().split('\n')).toEqual([...adding, launch.command, ...launch.args]);
  expect(parseToml(codex)).toEqual({ mcp_servers: { sidescope: launch } });
  expect(JSON.parse(cursor)).toEqual({ mcpServers: { sidescope: { type: 'stdio', ...launch } } });
  expect(JSON.parse(code)).toEqual({ servers: { sidescope: { type: 'stdio', ...launch } } });
});

test.each([
  ['emacs', DATA_DIR, /Choose one of: claude-code, codex, cursor, vscode/],
  ['cursor', '/tmp/${userHome}', /would misread the path/],
])('settings for %s in %s are refused', async (client, dataDir, cause) => {
  expect(await settings(client, dataDir)).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(cause) });
});

test('a client that trusts the annotations is not misled', () => {
  const namesWith = (hint) =>
    describeTools(() => true).flatMap(({ name, annotations }) => (annotations[hint] ? name : []));
  // A client may run these unasked, so a tool with another verb has to be looked at before it is added here.
  const reading =
    /^(get|list|search|read|check_scope|summarize|describe|compare_exchanges|analyze|inspect|snapshot|poll|encode|compute)/;
  expect(namesWith('readOnlyHint').filter((name) => !reading.test(name))).toEqual([]);

  const sending =
    'send_request replay_request replay_batch check_identity compare_access run_access_matrix fuzz_request crawl audit_requests crawl_and_audit retest_finding resume_task navigate_page interact_with_page run_script'.split(
      ' ',
    );
  expect(namesWith('openWorldHint')).toEqual(expect.arrayContaining(sending));
  expect(namesWith('destructiveHint')).toEqual(expect.arrayContaining([...sending, 'delete_finding', 'save_note']));
  expect(namesWith('idempotentHint').filter((name) => sending.includes(name))).toEqual([]);
});
