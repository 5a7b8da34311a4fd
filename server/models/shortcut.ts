import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';

/** They change from one chunk of a reply to the next, and say nothing about it. */
const COUNTERS = /"(?:created|sequence_number|obfuscation)": ?(?:\d+|"\w*")/g;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
/** A longer chunk is worth the SDK's time. */
const MAX_CHUNK_CHARS = 4000;
/** As in the SDK. */
const MAX_EVENT_CHARS = 64 * 1024 * 1024;
/** The SDK looks for a <think> tag, and holds back what may be the start of one. */
const TAG_START = /<|\\u003c/i;

interface PlainText {
  text: string;
  /** Takes the text that follows. */
  onText: (text: string) => void;
}

/** What stands around the text in a chunk that the SDK has read as nothing but that text. */
interface Pattern extends Pick<PlainText, 'onText'> {
  before: string;
  after: string;
}

/**
 * Takes most chunks of a reply past the SDK, whose streams and validation would be over half of what a busy server does.
 * It knows no provider's format: a chunk that differs from the SDK's last one only in its text is more of that text.
 */
export class Shortcut {
  readonly #decoder = new StringDecoder();
  readonly #parser = createParser({
    maxBufferSize: MAX_EVENT_CHARS,
    onEvent: ({ data }) => this.#onData(data),
    onError: (error) => {
      if (error.type === 'max-buffer-size-exceeded') throw error;
    },
  });
  #kept = '';
  #unread = 0;
  /** The last chunk that the SDK was given, until it has made a part of it. */
  #last: string | undefined;
  #pattern: Pattern | undefined;

  /** The SDK has come to the next of the chunks that it was given. */
  onChunk(): void {
    this.#unread--;
  }

  /** The SDK has made a part of the chunk that it is at. */
  onPart(plain?: PlainText): void {
    if (this.#unread !== 0) return;
    this.#pattern = plain && this.#last ? patternOf(this.#last, plain) : undefined;
    this.#last = undefined;
  }

  /** Gives what the SDK is to read of a piece of the event stream. */
  sift(piece: Buffer): Buffer | undefined {
    this.#kept = '';
    this.#parser.feed(this.#decoder.write(piece));
    return this.#kept ? Buffer.from(this.#kept) : undefined;
  }

  #onData(data: string): void {
    const chunk = data.length > MAX_CHUNK_CHARS || TAG_START.test(data) ? '' : data.replace(COUNTERS, '');
    const text = this.#pattern && textIn(chunk, this.#pattern);
    if (text) return this.#pattern?.onText(text);
    this.#unread++;
    this.#last = chunk;
    this.#pattern = undefined;
    this.#kept += `data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
  }
}

function patternOf(chunk: string, { text, onText }: PlainText): Pattern | undefined {
  const [found, another] = chunk.matchAll(JSON_STRING).filter(([literal]) => stringOf(literal) === text);
  if (!found || another) return undefined;
  return { before: chunk.slice(0, found.index), after: chunk.slice(found.index + found[0].length), onText };
}

function textIn(chunk: string, { before, after }: Pattern): string | undefined {
  if (!chunk.startsWith(before) || !chunk.endsWith(after)) return undefined;
  return stringOf(chunk.slice(before.length, chunk.length - after.length));
}

function stringOf(literal: string): string | undefined {
  try {
    const text: unknown = JSON.parse(literal);
    return typeof text === 'string' ? text : undefined;
  } catch {
    return undefined;
  }
}
