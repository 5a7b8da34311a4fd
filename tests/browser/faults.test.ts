import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lastUserText, resultsSoFar } from '../support/agent-script.ts';
import { startModel } from '../support/model.ts';
import { launchApart } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

const ROUNDS = Number(process.env.SIDESCOPE_FAULTS ?? 12);
const SEED = Number(process.env.SIDESCOPE_FAULT_SEED ?? 1);
const BATCH_SIZE = 12;
const PATIENT = { timeout: 60_000, interval: 50 };

const words = (round, part) => Array.from({ length: 12 }, (_, n) => `${part}${round}.${n}`).join(' ');

test(
  `${ROUNDS} faults during chat, capture and a batch lose nothing and repeat nothing`,
  { timeout: 60_000 + ROUNDS * 10_000 },
  async () => {
    const target = await startTarget((_, response) => setTimeout(() => response.end('ok'), 20));
    const model = await startModel(({ messages }) => {
      const round = /round (\d+)/.exec(lastUserText(messages))[1];
      if (resultsSoFar(messages).length > 0) return { text: words(round, 'after'), chunkDelayMs: 15 };
      const call = { name: 'send_request', args: { method: 'POST', url: `${target.origin}/chat/${round}` } };
      return { text: words(round, 'before'), toolCalls: [call], chunkDelayMs: 15 };
    });
    const app = await launchApart({
      env: model.env,
      options: { include: [target.origin], open: [target.origin], mode: 'autonomous', rate: 30 },
    });
    onTestFinished(() => Promise.all([app.stop(), target.close(), model.close()]));
    const view = await connectView(app.context, 'panel');
    const page = app.context.pages().find((tab) => tab.url().startsWith(target.origin));
    const browse = (prefix, count) =>
      page.evaluate(
        async ([path, total]) => {
          for (let n = 0; n < total; n++) await (await fetch(`${path}/${n}`)).text();
        },
        [prefix, count],
      );
    await browse('/item', BATCH_SIZE);
    await view.exchange(`path:/item/${BATCH_SIZE - 1}`);

    const faults = {
      'worker kill': () => app.killWorker(),
      'tool stream cut': () => app.relay.cut('/api/v1/mcp'),
      'chat stream cut': () => app.relay.cut('/api/v1/events'),
      'server kill': () => app.killServer().then(app.restartServer),
    };
    const patiently = (method, ...args) => vi.waitFor(() => view.ask(method, ...args), PATIENT);
    const stored = async () =>
      (await patiently('listTraffic', { query: '' }, { offset: 0, limit: 100_000 })).rows.map(
        ({ id, url }) => `${id} ${url}`,
      );
    const expectedChat = new Map();
    const tally = { unknownSteps: 0, unknownCalls: 0, missedInFlight: 0 };

    const delays = await fc.sample(fc.noBias(fc.nat(550)), { seed: SEED, numRuns: ROUNDS });
    for (const [round, delay] of delays.entries()) {
      const [name, strike] = Object.entries(faults)[round % 4];
      const context = `round ${round}, ${name} after ${delay} ms`;
      const sessionId = `session-${Math.floor(round / 10)}`;
      const expected = expectedChat.get(sessionId) ?? [];
      expectedChat.set(sessionId, expected);

      await view.ask('watchSession', sessionId);
      const started = await view.ask('runTool', 'replay_batch', {
        query: 'path:/item/ source:browser',
        set_headers: [`X-Round: ${round}`],
      });
      const task = { task_id: /T\d+/.exec(started.text)[0] };
      await view.ask('sendMessage', sessionId, `round ${round}`);
      expected.push(`round ${round}`, words(round, 'before'), 'tool', words(round, 'after'));
      const browsing = browse(`/browse/${round}`, 20);
      await sleep(delay);
      const storedBefore = await stored();
      await strike();

      const finish = async () => {
        const { text } = await view.ask('runTool', 'get_task', { ...task, wait_seconds: 5 });
        if (text.startsWith('paused')) await view.ask('runTool', 'resume_task', task);
        expect(text, context).toMatch(/^done/);
        return text;
      };
      const results = await vi.waitFor(finish, PATIENT);
      const chat = async () => (await view.chat()).map((item) => (item.kind === 'tool' ? 'tool' : item.text));
      await expect.poll(chat, { ...PATIENT, message: context }).toEqual(expected);
      await browsing;
      await expect.poll(async () => (await view.state()).link.status, PATIENT).toBe('connected');

      expect(await stored(), context).toEqual(expect.arrayContaining(storedBefore));
      const batchSent = target.requests.filter(({ headers }) => headers['x-round'] === String(round));
      const unknownSteps = results.split('Outcome unknown').length - 1;
      expect(batchSent.length + unknownSteps, context).toBeGreaterThanOrEqual(BATCH_SIZE);
      const { status } = (await view.chat()).findLast(({ kind }) => kind === 'tool');
      if (status !== 'unknown')
        expect([status, target.requests.some(({ url }) => url === `/chat/${round}`)], context).toEqual(['done', true]);

      // Only a dead worker can miss what a page does, and then the tester is told.
      const browsed = async () => (await stored()).filter((row) => row.includes(`/browse/${round}/`)).length;
      if (name === 'worker kill') {
        await expect.poll(async () => (await view.state()).problems.map(({ id }) => id)).toContain('restarted');
        await sleep(300);
      } else await expect.poll(browsed, { message: context }).toBe(20);
      tally.missedInFlight += 20 - (await browsed());
      tally.unknownSteps += unknownSteps;
      tally.unknownCalls += Number(status === 'unknown');
    }

    const sent = target.requests.map(({ url, headers }) => `${url} ${String(headers['x-round'])}`);
    expect(sent.filter((request, index) => sent.indexOf(request) !== index)).toEqual([]);
    const logged = (await view.audit({ kind: 'request' })).length;
    expect(logged).toBeGreaterThanOrEqual(
      target.requests.filter(({ url, headers }) => headers['x-round'] ?? url.startsWith('/chat/')).length,
    );
    console.log(`${ROUNDS} faults, ${sent.length} requests.`, tally);
  },
);
