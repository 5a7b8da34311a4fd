import { bodyTextOrUtf8 } from '../body-text.ts';
import type { Bytes } from '../exchange.ts';
import { buildFilter } from './gram-filter.ts';
import { contentText, decodePart, isHeaders, type Part, type PartKind } from './part.ts';

/** Bytes of the bodies in UTF-8, and characters of other texts. */
const BLOCK_LENGTH = 128 * 1024;

/** A run of text parts of one kind, from the part id `from` to just before `to`. Binary bodies are in no block. */
interface Block {
  kind: PartKind;
  from: number;
  to: number;
  filter: Bytes;
}

/** The index, held in memory, of one Blob of parts with consecutive ids. It never changes. */
export interface Pack {
  /** A rewritten pack gets a new key, so that no reader can pair an index with the wrong bytes. */
  key: number;
  firstPart: number;
  /** Part `firstPart + i` lies between offsets `i` and `i + 1`. An erased part has no length. */
  offsets: Uint32Array;
  /** For each part, an index into `labels`. */
  labelOf: Uint32Array;
  labels: Pick<Part, 'kind' | 'contentType'>[];
  digests: Map<number, string>;
  blocks: Block[];
}

export interface NewPack {
  pack: Pack;
  /** The parts' bytes, in order. */
  bytes: Bytes[];
}

function buildBlocks(firstPart: number, parts: readonly (Part | undefined)[]): Block[] {
  const blocks: Block[] = [];
  let open: (Omit<Block, 'filter'> & { texts: (string | Bytes)[]; length: number }) | undefined;
  const close = (): void => {
    if (open) blocks.push({ kind: open.kind, from: open.from, to: open.to, filter: buildFilter(open.texts) });
    open = undefined;
  };
  for (const [slot, part] of parts.entries()) {
    if (!part) continue;
    const content = part.content ?? decodePart(part);
    const text = isHeaders(part.kind) ? contentText(content) : bodyTextOrUtf8(content.message);
    if (text === undefined || part.kind !== open?.kind) close();
    if (text === undefined) continue;
    open ??= { kind: part.kind, from: firstPart + slot, to: 0, texts: [], length: 0 };
    open.to = firstPart + slot + 1;
    open.texts.push(text);
    open.length += text.length;
    if (open.length >= BLOCK_LENGTH) close();
  }
  close();
  return blocks;
}

/** A gap in `parts` is an erased part, which keeps the ids of the others as they were. */
export function buildPack(key: number, firstPart: number, parts: readonly (Part | undefined)[]): NewPack {
  const bytes: Bytes[] = [];
  const offsets = new Uint32Array(parts.length + 1);
  const labelOf = new Uint32Array(parts.length);
  const labels: Pack['labels'] = [];
  const digests = new Map<number, string>();
  let offset = 0;
  for (const [slot, part] of parts.entries()) {
    if (part) {
      const { kind, contentType } = part;
      const last = labels.at(-1);
      if (last?.kind !== kind || last.contentType !== contentType) labels.push({ kind, contentType });
      labelOf[slot] = labels.length - 1;
      if (part.digest !== undefined) digests.set(firstPart + slot, part.digest);
      bytes.push(part.bytes);
      offset += part.bytes.length;
    }
    offsets[slot + 1] = offset;
  }
  return { pack: { key, firstPart, offsets, labelOf, labels, digests, blocks: buildBlocks(firstPart, parts) }, bytes };
}

export function partIds(pack: Pack): number[] {
  return Array.from({ length: pack.labelOf.length }, (_, slot) => pack.firstPart + slot);
}

export function partOffset(pack: Pack, id: number): number {
  return pack.offsets[id - pack.firstPart] ?? 0;
}

/** 0 for a part that was erased or is not in this pack. */
export function partSize(pack: Pack, id: number): number {
  return Math.max(0, partOffset(pack, id + 1) - partOffset(pack, id));
}

/** `bytes` is the stretch of the pack that begins at `offset`. */
export function partFrom(pack: Pack, id: number, bytes: Bytes, offset: number): Part | undefined {
  const size = partSize(pack, id);
  const label = pack.labels[pack.labelOf[id - pack.firstPart] ?? 0];
  if (size === 0 || !label) return undefined;
  const start = partOffset(pack, id) - offset;
  const { kind, contentType } = label;
  return { kind, contentType, bytes: bytes.subarray(start, start + size), digest: pack.digests.get(id) };
}

export function packSize({ offsets, labelOf, blocks }: Pack): number {
  const index = offsets.byteLength + labelOf.byteLength;
  return blocks.reduce((sum, block) => sum + block.filter.length, index + (offsets.at(-1) ?? 0));
}
