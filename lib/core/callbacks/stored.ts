import { z } from 'zod';
import { publicKey, receivedRequest } from '../../protocol/callbacks.ts';

const interaction = receivedRequest.extend({ id: z.string() });
export type Interaction = z.infer<typeof interaction>;

export const privateKey = publicKey.extend({ d: z.string() });
export type PrivateKey = z.infer<typeof privateKey>;

/** An address on the listener, with what it has received, oldest first. */
export const storedCallback = z.object({
  id: z.string(),
  url: z.url({ protocol: /^https?$/ }),
  label: z.string(),
  createdAt: z.number(),
  /** One of a job's many. It is listed only once it has been called. */
  bulk: z.boolean(),
  key: privateKey,
  interactions: z.array(interaction),
});
export type StoredCallback = z.infer<typeof storedCallback>;
