import type { Bytes } from '../exchange.ts';
import { encodeSideBySide } from '../slab.ts';
import { type Content, contentTypeOf, isHeaders, NO_PART, type Part } from './part.ts';

/** Smaller bodies are shared only within a pack: their digests would cost more memory than they save disk. */
const DIGEST_BYTES = 4096;

/** An import gives the very same bytes, in a buffer of their own, for each copy of a body that keeps coming. */
const hashes = new WeakMap<Bytes, Promise<ArrayBuffer>>();

/** A new part, which gets its id once the pack's order is known. */
export interface Draft {
  part: Part;
  id: number;
}

/** The hash is cryptographic, because a target must not be able to make one body pass for another. */
export async function digestLargeBodies(contents: readonly (Content | undefined)[]): Promise<Map<Content, string>> {
  const large = contents
    .filter((content) => content !== undefined)
    .filter(({ kind, message }) => !isHeaders(kind) && message.body.bytes.length >= DIGEST_BYTES);
  const digests = large.map(async (content): Promise<[Content, string]> => {
    const { bytes } = content.message.body;
    const hash = hashes.get(bytes) ?? crypto.subtle.digest('SHA-256', bytes);
    if (bytes.length === bytes.buffer.byteLength) hashes.set(bytes, hash);
    return [content, [new Uint8Array(await hash).toBase64(), content.kind, contentTypeOf(content)].join(' ')];
  });
  return new Map(await Promise.all(digests));
}

/** Only a hint of where an equal body may be. It is cut to 31 bits, which a Map holds without allocating. */
function quickHash(bytes: Bytes): number {
  let hash = 0;
  for (let index = 0; index < bytes.length; index++) hash = (Math.imul(hash, 31) + (bytes[index] ?? 0)) | 0;
  return hash >> 1;
}

function isSameBody({ kind, contentType, bytes }: Part, content: Content): boolean {
  const other = content.message.body.bytes;
  if (kind !== content.kind || bytes.length !== other.length || contentType !== contentTypeOf(content)) return false;
  return bytes.every((byte, index) => byte === other[index]);
}

/** The distinct parts of one pack. */
export class Drafts {
  readonly fresh: Draft[] = [];
  readonly #requestHeaders = new Map<string, Draft>();
  readonly #responseHeaders = new Map<string, Draft>();
  readonly #encode = encodeSideBySide();
  readonly #byHash = new Map<number, Draft>();
  readonly #byDigest: Map<string, Draft>;
  readonly #stored: ReadonlyMap<string, number>;

  /** `byDigest` is shared by the packs of one transaction, and `stored` has the ids of parts already on the disk. */
  constructor(byDigest: Map<string, Draft>, stored: ReadonlyMap<string, number>) {
    this.#byDigest = byDigest;
    this.#stored = stored;
  }

  share(content: Content, digest: string | undefined): Pick<Draft, 'id'> {
    const { headers, body } = content.message;
    if (isHeaders(content.kind)) {
      const json = JSON.stringify(headers);
      const known = content.kind === 'req.header' ? this.#requestHeaders : this.#responseHeaders;
      return known.get(json) ?? this.#add(known, json, content, this.#encode(json));
    }
    if (digest !== undefined) {
      const id = this.#stored.get(digest);
      if (id !== undefined) return { id };
      return this.#byDigest.get(digest) ?? this.#add(this.#byDigest, digest, content, body.bytes, digest);
    }
    const hash = quickHash(body.bytes);
    const similar = this.#byHash.get(hash);
    return similar && isSameBody(similar.part, content) ? similar : this.#add(this.#byHash, hash, content, body.bytes);
  }

  #add<Key>(index: Map<Key, Draft>, key: Key, content: Content, bytes: Bytes, digest?: string): Draft {
    const part = { kind: content.kind, contentType: contentTypeOf(content), bytes, digest, content };
    const draft = { part, id: NO_PART };
    index.set(key, draft);
    this.fresh.push(draft);
    return draft;
  }
}
