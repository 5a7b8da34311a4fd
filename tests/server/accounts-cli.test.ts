import { expect, onTestFinished, test } from 'vitest';
import { runCommand, runServe } from '../support/command.ts';
import { deviceOf, pair, statusOf } from './accounts-support.ts';
import { clientOf, onPostgres, tempDir } from './harness.ts';

const lastLine = ({ stdout }) => stdout.trimEnd().split('\n').at(-1);

test.skipIf(onPostgres)(
  'users are managed on SQLite, before the server has ever run and while it does',
  async () => {
    const dataDir = `${tempDir()}/new`;
    const env = { DATABASE_URL: '' };
    const users = (...args) => runCommand(['users', ...args, '--data-dir', dataDir], env).ended;
    const token = lastLine(await users('add', 'alice'));
    const server = await runServe({ dataDir, env });
    onTestFinished(() => server.kill());
    expect(await statusOf(deviceOf(server, token))).toBe(200);

    const [code, budget, vague, unknown] = await Promise.all([
      users('pair', 'Alice'),
      users('budget', 'alice', '1.5M'),
      users('budget', 'alice', '2.000'),
      users('revoke', 'bob'),
    ]);
    expect((await pair(clientOf(server), lastLine(code))).status).toBe(200);
    expect(budget.stdout).toContain('1,500,000');
    expect(vague).toMatchObject({ status: 1, stderr: expect.stringContaining('such as 500000') });
    expect(unknown).toMatchObject({ status: 1, stderr: expect.stringContaining('no user "bob"') });
    expect((await users('revoke', 'alice')).status).toBe(0);
    expect(await statusOf(deviceOf(server, token))).toBe(401);
  },
  90_000,
);
