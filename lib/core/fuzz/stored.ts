import { z } from 'zod';

export const MAX_FUZZ_REQUESTS = 250_000;

export const FUZZ_MODES = ['one_at_a_time', 'in_step', 'combinations'] as const;
export type FuzzMode = (typeof FUZZ_MODES)[number];

export const ENCODINGS = [
  'url_encode',
  'base64_encode',
  'base64url_encode',
  'hex_encode',
  'html_encode',
  'json_escape',
] as const;
export type Encoding = (typeof ENCODINGS)[number];

/** Values, or the text of a range. */
const payloads = z.union([z.array(z.string()), z.string()]);
export type Payloads = z.infer<typeof payloads>;

export const payloadList = z.object({ name: z.string(), author: z.enum(['tester', 'agent']), payloads });
export type PayloadList = z.infer<typeof payloadList>;

const extraction = z.object({ by: z.enum(['regex', 'json_path', 'selector']), text: z.string() });
export type Extraction = z.infer<typeof extraction>;

/** All that a task sends, with the content of its lists as it was approved. */
export const fuzzJob = z.object({
  originalId: z.int(),
  identity: z.string().optional(),
  points: z.array(z.string()),
  /** One for every point, or one for each. */
  lists: z.array(payloads),
  mode: z.enum(FUZZ_MODES),
  encode: z.array(z.enum(ENCODINGS)),
  raw: z.boolean(),
  removeHeaders: z.array(z.string()),
  extract: extraction.optional(),
});
export type FuzzJob = z.infer<typeof fuzzJob>;

const fingerprint = z.object({
  /** Stands for the set of its words, without the payload's. */
  content: z.int(),
  /** The payload's words that it holds. Each adds itself to `content`. */
  echoes: z.array(z.int()),
  /** Stands for the set of its tags and JSON keys. */
  shape: z.int(),
  /** Its length in words, without and with the payload's. */
  least: z.int(),
  most: z.int(),
});
export type Fingerprint = z.infer<typeof fingerprint>;

/** What a step keeps of its response. */
export const fuzzAnswer = fingerprint.extend({
  status: z.int(),
  size: z.int(),
  durationMs: z.number(),
  extracted: z.string().optional(),
});
export type FuzzAnswer = z.infer<typeof fuzzAnswer>;
