import type { AGUIEvent } from '@ag-ui/core';
import { EventSchemas } from '@ag-ui/core/schemas';
import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refused, request, serverLost, type Instance } from './instance.ts';

const RETRY_MS = 500;
const MAX_RETRIES = 20;

/** A session's events from its first, each exactly once, for as long as the caller reads. */
export async function* sessionEvents(instance: Instance, id: string, signal: AbortSignal): AsyncGenerator<AGUIEvent> {
  for await (const { data } of resumingStream(instance, `/api/v1/events?session=${id}`, signal)) {
    yield EventSchemas.parse(JSON.parse(data));
  }
}

async function* resumingStream(
  instance: Instance,
  path: string,
  signal: AbortSignal,
): AsyncGenerator<EventSourceMessage> {
  const headers: Record<string, string> = {};
  let failure: unknown;
  for (let retries = 0; retries < MAX_RETRIES; retries++) {
    try {
      const { body } = await request(instance, path, { headers, signal });
      const messages = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      retries = 0;
      for await (const message of messages ?? []) {
        if (message.id) headers['Last-Event-ID'] = message.id;
        yield message;
      }
    } catch (error) {
      if (error instanceof Refused) throw error;
      failure = error;
    }
    await sleep(RETRY_MS, undefined, { signal });
  }
  throw serverLost(instance.url, failure);
}
