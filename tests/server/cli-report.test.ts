import { expect, test } from 'vitest';
import { announceInstance } from '../../server/cli/instance.ts';
import { runCommand } from '../support/command.ts';
import { pairDevice, serve, tempDir, until } from './harness.ts';
import { connectPeer, never, result } from './peer.ts';

const BUILT = 'report_id: R1\nIt has 2 findings.';

async function instance(tools, text = 'The report.\n') {
  const server = await serve();
  announceInstance(server.dataDir, server);
  const peer = await connectPeer(server, tools);
  peer.reports.set('R1', text);
  return { server, peer, run: (...args) => runCommand(['report', ...args, '--data-dir', server.dataDir]) };
}

test('a report far larger than a pipe arrives whole and unchanged', async () => {
  const text = `\uFEFF${'F1,"Łódź 😀"\r\n'.repeat(200_000)}end`;
  const { run } = await instance({ generate_report: () => result(BUILT) }, text);
  const { status, stdout, stderr } = await run('--format', 'csv').ended;
  expect({ status, stderr, same: stdout === text }).toEqual({ status: 0, stderr: '', same: true });
});

test.each([
  [[], 'html'],
  [['--format', 'MD'], 'markdown'],
])('%j asks for %s, as an outside client', async (args, format) => {
  const { run, peer } = await instance({ generate_report: () => result(BUILT) });
  expect((await run(...args).ended).status).toBe(0);
  expect(peer.calls).toMatchObject([{ name: 'generate_report', args: { format }, sessionId: 'outside' }]);
});

test('a slow report is waited for in its own browser, though another connects meanwhile', async () => {
  const other = Promise.withResolvers();
  const states = ['running, task_id: T7: Generate report', `done, task_id: T7: Generate report\n${BUILT}`];
  const { run, server, peer } = await instance({
    generate_report: () => other.promise.then(() => result('task_id: T7\nIt goes on in the background.')),
    get_task: () => result(states.shift()),
  });
  const command = run();
  await until(() => peer.calls.length > 0);
  other.resolve(await connectPeer(await pairDevice(server)));
  expect(await command.ended).toEqual({ status: 0, stdout: 'The report.\n', stderr: '' });
  expect(peer.calls.slice(1)).toMatchObject([{ args: { task_id: 'T7' } }, { args: { task_id: 'T7' } }]);
});

test.each([
  ['a refusal', result('generate_report is disabled.', 'denied'), /^generate_report is disabled\.\n$/],
  ['a failed task', result('task_id: T7'), /built no report.*The disk is full/s],
  ['a lost report', result('report_id: R2'), /That report is gone.*Findings/],
])('%s goes to standard error', async (_, reply, told) => {
  const failed = result('failed, task_id: T7: Generate report\nThe disk is full.');
  const { run } = await instance({ generate_report: () => reply, get_task: () => failed });
  expect(await run().ended).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(told) });
});

test('Ctrl+C cancels the call in the browser', async () => {
  const { run, peer } = await instance({ generate_report: never });
  const command = run();
  await until(() => peer.calls.length > 0);
  await command.kill('SIGINT');
  await expect.poll(() => peer.cancellations(), { timeout: 5000 }).toHaveLength(1);
});

test('an unknown format is refused, and the route needs the token', async () => {
  expect(await runCommand(['report', '--format', 'pdf', '--data-dir', tempDir()]).ended).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('html, markdown, csv, json, sarif'),
  });
  const server = await serve();
  expect((await server.request('GET', '/api/v1/report?format=pdf')).status).toBe(400);
  expect((await fetch(`${server.url}/api/v1/report`)).status).toBe(401);
});
