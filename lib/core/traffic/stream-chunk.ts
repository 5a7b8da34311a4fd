import type { Bytes, StreamMessage } from '../exchange.ts';
import { buildFilter } from './gram-filter.ts';
import { type Content, contentText } from './part.ts';

// The last chunk is rewritten as messages arrive, so chunks are small.
const CHUNK_MESSAGES = 128;
const CHUNK_BYTES = 32 * 1024;

/** The index, held in memory, of a run of one exchange's stream messages. */
export interface Chunk {
  exchangeId: number;
  /** How many messages come before it. */
  first: number;
  count: number;
  size: number;
  filter: Bytes;
}

export interface NewChunk {
  chunk: Chunk;
  messages: readonly StreamMessage[];
}

/** A stream message is decoded and masked as a body that has no headers. */
export function messageContent({ body }: StreamMessage): Content {
  return { kind: 'res.body', message: { headers: [], body } };
}

export function isFull({ count, size }: Pick<Chunk, 'count' | 'size'>): boolean {
  return count >= CHUNK_MESSAGES || size >= CHUNK_BYTES;
}

export function buildChunks(exchangeId: number, first: number, messages: readonly StreamMessage[]): NewChunk[] {
  const chunks: NewChunk[] = [];
  let start = 0;
  let size = 0;
  for (const [index, { body }] of messages.entries()) {
    size += body.bytes.length;
    const count = index + 1 - start;
    if (!isFull({ count, size }) && index < messages.length - 1) continue;
    const run = messages.slice(start, index + 1);
    const filter = buildFilter(run.map((message) => contentText(messageContent(message)) ?? ''));
    chunks.push({ chunk: { exchangeId, first: first + start, count, size, filter }, messages: run });
    start = index + 1;
    size = 0;
  }
  return chunks;
}
