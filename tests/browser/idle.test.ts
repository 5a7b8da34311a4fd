import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { obey } from '../support/agent-script.ts';
import { startModel } from '../support/model.ts';
import { launchUnattached } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';

const IDLE_MS = 6 * 60_000;

/** No debugger, view or recorded tab holds the worker awake here. */
test(
  'a session survives six idle minutes, and then a worker restart with nothing to wake it',
  { timeout: IDLE_MS + 120_000 },
  async () => {
    const [target, model] = await Promise.all([startTarget(), startModel(obey)]);
    const app = await launchUnattached({ args: ['--scope', target.origin, '--mode', 'autonomous'], env: model.env });
    onTestFinished(() => Promise.all([app.stop(), target.close(), model.close()]));
    const api = async (path, body?) => {
      const headers = { authorization: `Bearer ${app.token}`, 'content-type': 'application/json' };
      return (
        await fetch(
          `${app.serverUrl}/api/v1${path}`,
          body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers },
        )
      ).json();
    };
    const session = `/sessions/${(await api('/sessions', {})).id}`;
    const send = async (path, runs) => {
      await api(`${session}/messages`, {
        text: JSON.stringify([['send_request', { method: 'POST', url: target.origin + path }]]),
      });
      await expect
        .poll(async () => (await api(session)).events.filter(({ type }) => type === 'RUN_FINISHED').length)
        .toBe(runs);
      return (await api(session)).connectionId;
    };

    const connection = await send('/before', 1);
    await sleep(IDLE_MS);
    expect(await send('/after-idling', 2)).toBe(connection);

    const driver = await app.attach();
    await driver.killWorker();
    await driver.detach();
    await send('/after-restart', 3);
    expect(target.requests.map(({ url }) => url)).toEqual(['/before', '/after-idling', '/after-restart']);
  },
);
