import { once } from 'node:events';
import { get } from 'node:http';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { openStream } from '../../server/http/sse.ts';

test('a writer that does not wait for its reader is held to a bounded buffer', async () => {
  const MIB = 1024 * 1024;
  const services = {
    closing: new AbortController().signal,
    log: pino({ enabled: false }),
    operations: { slowReadersCut: 0 },
  };
  const held = Promise.withResolvers();
  const app = new Hono().get('/', (c) =>
    openStream(c, services, async (write, ended) => {
      const data = 'x'.repeat(MIB);
      let most = 0;
      for (let n = 0; n < 100; n++) {
        void write(data);
        most = Math.max(most, c.env.outgoing.writableLength);
      }
      await once(ended, 'abort');
      held.resolve(most);
    }),
  );
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  get(`http://127.0.0.1:${server.address().port}`, (response) => response.on('error', () => {})).on('error', () => {});
  expect(await held.promise).toBeLessThan(34 * MIB);
  expect(services.operations.slowReadersCut).toBe(1);
});
