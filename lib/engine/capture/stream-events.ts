import { createParser } from 'eventsource-parser';
import { textBody } from '../../core/body-text.ts';
import { MAX_BODY_BYTES, type StreamMessage } from '../../core/exchange.ts';
import type { DebugEvent } from '../../platform/debugger.ts';
import { decodeBody } from './bodies.ts';

const TEXT_FRAME = 1;

export function streamMessage({ method, params }: DebugEvent): StreamMessage | undefined {
  const at = Date.now();
  if (method === 'Network.eventSourceMessageReceived') {
    return { at, direction: 'received', kind: params.eventName || 'message', body: textBody(params.data) };
  }
  if (method !== 'Network.webSocketFrameSent' && method !== 'Network.webSocketFrameReceived') return undefined;
  const isText = params.response.opcode === TEXT_FRAME;
  return {
    at,
    direction: method === 'Network.webSocketFrameSent' ? 'sent' : 'received',
    kind: isText ? 'text' : 'binary',
    body: decodeBody(params.response.payloadData, !isText),
  };
}

/** The browser parses an event stream only for `EventSource`. For one read with `fetch`, this takes Base64 chunks. */
export function eventStreamReader(onMessage: (message: StreamMessage) => void): (chunk: string) => void {
  const decoder = new TextDecoder();
  let overflowed = false;
  const parser = createParser({
    maxBufferSize: MAX_BODY_BYTES,
    onError: ({ type }) => (overflowed ||= type === 'max-buffer-size-exceeded'),
    onEvent: ({ event = 'message', data }) =>
      onMessage({ at: Date.now(), direction: 'received', kind: event, body: textBody(data) }),
  });
  return (chunk) => {
    if (!overflowed) parser.feed(decoder.decode(Uint8Array.fromBase64(chunk), { stream: true }));
  };
}
