import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  calling,
  clientOf,
  lastHistory,
  ofType,
  onPostgres,
  replies,
  scripted,
  serve,
  tempDir,
  until,
} from './harness.ts';
import { connectPeer, never } from './peer.ts';

const SERVE = `
  import { startServer } from ${JSON.stringify(new URL('../../server/server.ts', import.meta.url).href)};
  console.log(JSON.stringify(await startServer(JSON.parse(process.argv[1]))));`;

/** A server in a process of its own, whose `close` is `kill -9`. */
async function serveUntilKilled({ env }) {
  const options = { dataDir: tempDir(), host: '127.0.0.1', port: 0, env };
  const child = spawn(
    process.execPath,
    ['--input-type=module', '--no-warnings', '-e', SERVE, JSON.stringify(options)],
    {
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  const exited = once(child, 'exit');
  const close = () => {
    child.kill('SIGKILL');
    return exited;
  };
  onTestFinished(close);
  const [line] = await once(child.stdout, 'data');
  return { ...clientOf(JSON.parse(line)), dataDir: options.dataDir, close };
}

// On PostgreSQL a killed server's runs wait for its heartbeat to lapse, which the tests of replicas sit through.
describe.each([['close()', serve], ...(onPostgres ? [] : [['kill -9', serveUntilKilled]])])(
  'after %s and a restart',
  (_, start) => {
    test('a pending call is delivered again under its id, and a queued message is answered', async () => {
      const model = await scripted(calling({ name: 'echo', args: { text: 'hi' } }));
      const before = await start(model);
      const first = await connectPeer(before, { echo: never });
      const id = await before.create();
      await first.claim(id);
      await before.post(id, 'Go');
      await until(() => first.calls.length === 1);
      await before.post(id, 'Queued');
      await before.close();
      await first.ended;

      const after = await serve({ env: model.env, dataDir: before.dataDir });
      const second = await connectPeer(after);
      expect(replies(await after.settle(id))).toEqual(['Done.']);
      expect(second.calls).toEqual(first.calls);
      expect(first.cancellations()).toEqual([]);
      expect(
        lastHistory(model)
          .slice(2)
          .map(({ content }) => content),
      ).toEqual(['echo: hi', 'Queued']);
    });

    test('a half-streamed reply is discarded and asked for again', async () => {
      const model = await scripted(() => ({ text: 'half '.repeat(500), chunkDelayMs: 20 }));
      const before = await start(model);
      await connectPeer(before);
      const id = await before.create();
      const early = await before.watch();
      await before.post(id, 'Go');
      await until(() => ofType(early.events, 'TEXT_MESSAGE_CONTENT').length > 2);
      await before.close();
      await early.ended;

      model.setScript(() => ({ text: 'The whole answer.' }));
      const after = await serve({ env: model.env, dataDir: before.dataDir });
      const late = await after.watch('', early.events.at(-1).id);
      await connectPeer(after);
      expect(ofType(await after.settle(id), 'RUN_STARTED')).toHaveLength(1);
      await until(() => late.events.at(-1)?.type === 'RUN_FINISHED');

      const seen = [...early.events, ...late.events];
      expect(seen.map((event) => event.id)).toEqual(seen.map((event, index) => `${id}:${index + 1}`));
      expect(replies(seen)).toEqual(['The whole answer.']);
      expect(lastHistory(model)).toEqual([{ role: 'user', content: 'Go' }]);
    });
  },
);

test.skipIf(onPostgres)('a second server is kept out of the data folder', async () => {
  await expect(serve({ dataDir: (await serve()).dataDir })).rejects.toThrow(/Another Sidescope server.*--data-dir/);
});

test('close() ends both streams cleanly', async () => {
  const server = await serve();
  const streams = [await server.watch(), await connectPeer(server)];
  await server.close();
  expect(await Promise.all(streams.map(({ ended }) => ended))).toEqual(['ended', 'ended']);
});
