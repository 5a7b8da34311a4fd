import type { RunAgentInput } from '@ag-ui/client';
import { ParseError } from 'eventsource-parser/stream';
import { shorten } from '../core/describe/budget.ts';
import { eventsIn } from './event-stream.ts';
import type { OutsideEndpoint } from './storage/profile-db.ts';

/** A local model may think for minutes before its first word. */
const SILENCE_MINUTES = 5;
/** Some agents repeat the whole conversation in a snapshot, several times in one reply. */
const MAX_REPLY_MIB = 64;
const MAX_EVENT_MIB = 8;
const MIB = 2 ** 20;
const QUOTED_CHARS = 300;

async function requireEventStream(response: Response): Promise<ReadableStream<Uint8Array<ArrayBuffer>>> {
  const { type, status, ok, headers, body } = response;
  if (type === 'opaqueredirect')
    throw new Error('It answered with a redirect, which is not followed. Set its final URL.');
  if (status === 401 || status === 403) throw new Error(`It answered ${status}. Check the authorization header.`);
  if (!ok) {
    const start = await body?.pipeThrough(new TextDecoderStream()).getReader().read();
    throw new Error(`It answered ${status}. ${start?.value?.slice(0, QUOTED_CHARS) ?? ''}`.trim());
  }
  if (body && /^text\/event-stream/i.test(headers.get('content-type') ?? '')) return body;
  throw new Error('Its answer is not an event stream. Check that the URL is that of an AG-UI endpoint.');
}

function parseEvent(data: string): unknown {
  try {
    return JSON.parse(data);
  } catch (cause) {
    throw new Error(`It sent an event that is not JSON: ${shorten(data, QUOTED_CHARS)}`, { cause });
  }
}

/**
 * Posts one AG-UI run, and gives its events unchecked. The client's own `HttpAgent` is not used, because it follows
 * redirects, sends cookies, reads without a bound and cannot read lines that end in CRLF.
 */
export async function* postRun(
  { url, authorization }: OutsideEndpoint,
  input: RunAgentInput,
  signal: AbortSignal,
): AsyncGenerator {
  const ended = new AbortController();
  const either = AbortSignal.any([signal, ended.signal]);
  const end = (cause: string): void => ended.abort(new Error(cause));
  let timer: ReturnType<typeof setTimeout> | undefined;
  let size = 0;
  const heard = (characters: number): void => {
    clearTimeout(timer);
    timer = setTimeout(end, SILENCE_MINUTES * 60_000, `It sent nothing for ${SILENCE_MINUTES} minutes.`);
    size += characters;
    if (size > MAX_REPLY_MIB * MIB) end(`Its reply passed ${MAX_REPLY_MIB} MiB.`);
  };

  heard(0);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        accept: 'text/event-stream',
        'content-type': 'application/json',
        ...(authorization && { authorization }),
      },
      body: JSON.stringify(input),
      cache: 'no-store',
      credentials: 'omit',
      redirect: 'manual',
      signal: either,
    }).catch((cause: unknown) => {
      throw new Error(`It cannot be reached at ${url}. Start it, or check the URL.`, { cause });
    });
    const messages = eventsIn(await requireEventStream(response), heard, MAX_EVENT_MIB * MIB);
    for await (const { data } of messages) {
      either.throwIfAborted();
      if (data !== '') yield parseEvent(data);
    }
  } catch (cause) {
    either.throwIfAborted();
    if (cause instanceof ParseError) throw new Error(`It sent an event of over ${MAX_EVENT_MIB} MiB.`, { cause });
    throw cause instanceof TypeError ? new Error('The connection broke in mid-reply.', { cause }) : cause;
  } finally {
    clearTimeout(timer);
    ended.abort();
  }
}
