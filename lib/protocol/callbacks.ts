import { z } from 'zod';

export const MOST_ADDRESSES_AT_ONCE = 1000;
export const ADDRESS_LIFE_DAYS = 30;
export const ADDRESS_LIFE_MS = ADDRESS_LIFE_DAYS * 24 * 3600_000;
export const MOST_INTERACTIONS_EACH = 20;
export const COLLECTED_AT_ONCE = 50;

/** An interaction is a JWE that only the extension can open. */
export const SEALING = { alg: 'ECDH-ES', enc: 'A256GCM' } as const;

export const publicKey = z.object({
  kty: z.literal('EC'),
  crv: z.literal('P-256'),
  x: z.base64url().length(43),
  y: z.base64url().length(43),
});

/** Keeps one engagement's interactions apart from those of the device's others. */
const inbox = z.string().min(1).max(100);

/** `url` is where targets reach it, and `port` is where it listens on the server's machine. */
const listener = z.object({ url: z.url({ protocol: /^https?$/ }), port: z.int().min(1).max(65_535) });
export type ListenerPlace = z.infer<typeof listener>;
export const listenerReply = z.object({ listener: listener.nullable() });

export const addressOrder = z.object({ inbox, key: publicKey, count: z.int().min(1).max(MOST_ADDRESSES_AT_ONCE) });
export type AddressOrder = z.infer<typeof addressOrder>;

const address = z.object({ id: z.string().regex(/^[a-z\d]{16,64}$/), url: z.url({ protocol: /^https?$/ }) });
export type CallbackAddress = z.infer<typeof address>;
export const addressReply = z.object({ addresses: z.array(address) });

/** `kept` names the interactions that the extension has stored, which the server then deletes. */
export const collectOrder = z.object({ inbox, kept: z.array(z.string().max(100)).max(COLLECTED_AT_ONCE) });
export type CollectOrder = z.infer<typeof collectOrder>;

const sealedInteraction = z.object({ id: z.string(), addressId: z.string(), sealed: z.string() });
export type SealedInteraction = z.infer<typeof sealedInteraction>;
export const collectReply = z.object({ interactions: z.array(sealedInteraction) });

/** What is inside the seal. */
export const receivedRequest = z.object({
  at: z.number().min(0).max(8.64e15),
  /** The peer's IP address, which is a proxy's if there is one. */
  from: z.string(),
  method: z.string(),
  /** The path and query. */
  target: z.string(),
  headers: z.array(z.tuple([z.string(), z.string()])),
  body: z.base64(),
  /** Why `body` is not the whole body. */
  incomplete: z.string().optional(),
});
export type ReceivedRequest = z.infer<typeof receivedRequest>;

/** The listener's whole answer to every request. */
export const CALLBACK_REPLY = 'Sidescope callback received.\n';

export const LISTENER_IS_OFF =
  'The callback listener is off. The tester turns it on by starting the agent server with --callback-port.';
