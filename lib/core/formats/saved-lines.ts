import { stringify, unflatten } from 'devalue';
import { z } from 'zod';
import { exactText } from '../body-text.ts';
import { savedSession } from '../chat.ts';
import { engagement } from '../engagement.ts';
import { type Body, type Bytes, EMPTY_BODY, type Exchange, MAX_BODY_BYTES } from '../exchange.ts';
import { DamagedFile, LATEST_TIME } from './reading.ts';

// A saved engagement is gzipped JSON Lines: a head, then the lines of `savedLine`, of which `end` is the last.

export const SAVED_FORMAT = 'sidescope-engagement';
export const SAVED_VERSION = 1;

/** A search takes a byte of memory for every id that was ever given out. */
const MAX_ID = 50_000_000;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

const id = z.int().min(1).max(MAX_ID);
const time = z.number().min(0).max(LATEST_TIME);

const body = z
  .object({ text: z.string().optional(), base64: z.string().optional(), incomplete: z.string().optional() })
  .transform(({ text, base64, incomplete }): Body => {
    const bytes = text ? encoder.encode(text) : base64 ? Uint8Array.fromBase64(base64) : EMPTY_BODY.bytes;
    return incomplete === undefined ? { bytes } : { bytes, incomplete };
  })
  // What the agent or the tester sends is not cut at the limit for what is recorded.
  .refine(({ bytes }) => bytes.length <= 4 * MAX_BODY_BYTES);
const message = { headers: z.array(z.tuple([z.string(), z.string()])), body };

const exchange = z.object({
  id,
  startedAt: time,
  durationMs: z.number(),
  source: z.enum(['browser', 'agent', 'tester', 'import']),
  resourceType: z.string(),
  request: z.object({ ...message, method: z.string(), url: z.string() }),
  response: z.object({ ...message, status: z.int(), statusText: z.string(), protocol: z.string() }).optional(),
  error: z.string().optional(),
  remarks: z.array(z.string()).optional(),
  parentId: id.optional(),
  identity: z.string().optional(),
  annotation: z
    .looseObject({
      comment: z.string().optional(),
      tags: z.array(z.string()).optional(),
      status: z.string().optional(),
    })
    .optional(),
});

/** A key and its value in devalue's form, which unlike JSON keeps bytes, maps and infinities. */
const row = z
  .array(z.unknown())
  .transform((flat): unknown => unflatten(flat))
  .pipe(z.tuple([z.unknown(), z.unknown()]));

const savedHead = z.object({ format: z.literal(SAVED_FORMAT), version: z.literal(SAVED_VERSION), engagement });
export type SavedHead = z.infer<typeof savedHead>;

const savedLine = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('session'), id: z.string(), archive: savedSession }),
  z.object({ kind: z.literal('exchange'), exchange }),
  z.object({
    kind: z.literal('message'),
    exchangeId: id,
    message: z.object({ at: time, direction: z.enum(['sent', 'received']), kind: z.string(), body }),
  }),
  z.object({ kind: z.literal('row'), store: z.string(), row }),
  z.object({ kind: z.literal('end'), lines: z.int(), nextId: id, missingSessions: z.int().min(0) }),
]);
export type SavedLine =
  | Exclude<z.infer<typeof savedLine>, { kind: 'exchange' }>
  | { kind: 'exchange'; exchange: Exchange };

/** Text stays readable. Control characters would take six bytes each, so they count as binary. */
function packBody({ bytes, incomplete }: Body): z.input<typeof body> {
  const text = exactText(bytes);
  // oxlint-disable-next-line no-control-regex -- they are what it looks for
  const isText = text !== undefined && !/[\0-\x08\x0b\x0e-\x1f]/.test(text);
  return isText ? { text, incomplete } : { base64: bytes.toBase64(), incomplete };
}

function packed(holder: { body: Body }): object {
  return { ...holder, body: packBody(holder.body) };
}

export function writeLine(line: SavedLine): string {
  switch (line.kind) {
    case 'exchange': {
      const { request, response } = line.exchange;
      const written = { ...line.exchange, request: packed(request), response: response && packed(response) };
      return `${JSON.stringify({ ...line, exchange: written })}\n`;
    }
    case 'message':
      return `${JSON.stringify({ ...line, message: packed(line.message) })}\n`;
    case 'row':
      return `{"kind":"row","store":${JSON.stringify(line.store)},"row":${stringify(line.row)}}\n`;
    default:
      return `${JSON.stringify(line)}\n`;
  }
}

function parseLine<Line>(schema: z.ZodType<Line>, bytes: Bytes, number: number): Line {
  try {
    return schema.parse(JSON.parse(decoder.decode(bytes)));
  } catch (cause) {
    const path = cause instanceof z.ZodError ? cause.issues[0]?.path.join('.') : '';
    throw new DamagedFile(`line ${number} is not valid${path ? ` at "${path}"` : ''}`, { cause });
  }
}

export function readHead(bytes: Bytes): SavedHead {
  const { version } = parseLine(z.object({ version: z.int() }), bytes, 1);
  if (version > SAVED_VERSION) {
    throw new Error(
      `This engagement was saved by a newer Sidescope, in format ${version}. Update Sidescope to open it.`,
    );
  }
  return parseLine(savedHead, bytes, 1);
}

export function readLine(bytes: Bytes, number: number): SavedLine {
  return parseLine(savedLine, bytes, number);
}
