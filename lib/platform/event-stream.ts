import type { EventSourceMessage } from 'eventsource-parser';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { Bytes } from '../core/exchange.ts';

/** `heard` is told the length of every chunk, so that a heartbeat counts although it is no event. */
export function eventsIn(
  body: ReadableStream<Bytes>,
  heard: (characters: number) => void,
  maxBufferSize?: number,
): AsyncIterable<EventSourceMessage> {
  const listen = new TransformStream<string, string>({
    transform: (chunk, controller): void => {
      heard(chunk.length);
      controller.enqueue(chunk);
    },
  });
  return body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(listen)
    .pipeThrough(new EventSourceParserStream({ maxBufferSize }));
}
