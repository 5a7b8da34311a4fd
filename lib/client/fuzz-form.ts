import type { Args } from '../catalog/index.ts';
import { errorMessage } from '../core/errors.ts';
import type { ListSummary } from '../core/fuzz/api.ts';
import { linesOf } from '../core/fuzz/list-file.ts';
import { type Values, valuesOf } from '../core/fuzz/payloads.ts';
import { scheduleFor } from '../core/fuzz/schedule.ts';
import type { Encoding, Extraction, FuzzMode } from '../core/fuzz/stored.ts';

/** All three texts are kept, so that looking at another kind loses nothing. */
export interface PayloadSource {
  kind: 'values' | 'range' | 'list';
  values: string;
  range: string;
  list: string;
}

export interface FuzzSettings {
  points: readonly string[];
  isShared: boolean;
  /** By point. The shared one is under `SHARED`. */
  sources: Readonly<Record<string, PayloadSource>>;
  mode: FuzzMode;
  encoding?: Encoding;
  raw: boolean;
  extract: Extraction;
  identity?: string;
}

export const SHARED = '';

export const BLANK_SETTINGS: FuzzSettings = {
  points: [],
  isShared: true,
  sources: {},
  mode: 'one_at_a_time',
  raw: false,
  extract: { by: 'regex', text: '' },
};

/** The points that have payloads of their own, or `SHARED` alone. */
export function sourceKeys({ points, isShared }: FuzzSettings): readonly string[] {
  return isShared || points.length < 2 ? [SHARED] : points;
}

export function sourceAt({ sources }: FuzzSettings, key: string): PayloadSource {
  return sources[key] ?? sources[SHARED] ?? { kind: 'values', values: '', range: '', list: '' };
}

function countable(source: PayloadSource, saved: readonly ListSummary[]): Values {
  if (source[source.kind] === '') throw new Error('Type some values or a range, or choose a list.');
  if (source.kind === 'list') return Array.from({ length: saved.find(({ name }) => name === source.list)?.count ?? 0 });
  return valuesOf(source.kind === 'range' ? source.range : linesOf(source.values));
}

/** How many requests it would be, or what is still wrong. */
export function requestCount(settings: FuzzSettings, saved: readonly ListSummary[]): number | string {
  if (settings.points.length === 0) return 'Tick at least one point.';
  try {
    const lists = sourceKeys(settings).map((key) => countable(sourceAt(settings, key), saved));
    return scheduleFor(settings.points, lists, settings.mode).count;
  } catch (error) {
    return errorMessage(error);
  }
}

export function fuzzArguments(id: number, settings: FuzzSettings): Args<'fuzz_request'> {
  const { points, mode, encoding, raw, extract, identity } = settings;
  const lists = sourceKeys(settings)
    .map((key) => sourceAt(settings, key))
    .map((source) => (source.kind === 'values' ? `${source.values}\n` : source[source.kind]));
  return {
    id,
    points: [...points],
    lists,
    mode,
    raw,
    identity,
    encode: encoding && [encoding],
    ...(extract.text !== '' && { [extract.by]: extract.text }),
  };
}

/** Unlike `File.text`, a `FileReader` follows a byte-order mark, as Notepad's "Unicode" files have. */
export function readText(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(typeof reader.result === 'string' ? reader.result : ''));
    reader.addEventListener('error', () => reject(reader.error ?? new Error('The file cannot be read.')));
    reader.readAsText(file);
  });
}
