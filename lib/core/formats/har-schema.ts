import { z } from 'zod';

// Only what would make a record wrong is refused. Tools differ freely in the rest, and write null for "none".
const text = z.string().nullish();
const remark = z.string().optional().catch(undefined);
const amount = z
  .union([z.number(), z.string().pipe(z.coerce.number())])
  .optional()
  .catch(undefined);
const remarks = z.array(z.string()).optional().catch(undefined);

const pair = z.object({ name: z.string(), value: z.union([z.string(), z.number(), z.boolean()]).nullish() });
const isPlainPair = (given?: { name?: unknown; value?: unknown }): boolean =>
  typeof given?.name === 'string' && typeof given.value === 'string';
/** Headers are most of an entry's fields, and nearly always plain. Those are taken as they are, and not copied. */
const plainPairs = z.custom<z.infer<typeof pair>[]>((given) => Array.isArray(given) && given.every(isPlainPair));
const pairs = z.union([plainPairs, z.array(pair)]);

const content = z.object({
  mimeType: remark,
  size: amount,
  text,
  encoding: text,
  _encoding: text,
  _incomplete: remark,
  params: pairs.optional().catch(undefined),
});
export type HarContent = z.infer<typeof content>;

const message = { headers: pairs.nullish(), bodySize: amount };
const streamMessage = { time: amount, data: text, _incomplete: remark };

export const harEntry = z.object({
  startedDateTime: remark,
  time: amount,
  comment: remark,
  request: z.object({
    ...message,
    method: z.string().trim().min(1),
    url: z.string(),
    _url: remark,
    postData: content.nullish(),
  }),
  response: z
    .object({
      ...message,
      status: z.coerce.number().int().max(999).optional(),
      statusText: remark,
      httpVersion: remark,
      content: content.nullish(),
      _error: remark,
      _failureText: remark,
    })
    .nullish(),
  _resourceType: remark,
  _fromCache: remark,
  _remarks: remarks,
  _tags: remarks,
  _status: remark,
  _webSocketMessages: z.array(z.object({ ...streamMessage, type: z.string(), opcode: amount })).nullish(),
  _eventSourceMessages: z.array(z.object({ ...streamMessage, eventName: remark, encoding: text })).nullish(),
});
export type HarEntry = z.infer<typeof harEntry>;
export type HarPairs = z.infer<typeof pairs>;
