/* Definitions in the wild break their own schemas, so each field is read on its own, and a wrong one counts as absent. */
import { isRecord } from '../select/json.ts';
import type { Parameter } from '../site-map/route.ts';

export type Fields = Record<string, unknown>;

/** An operation as a file states it. `url` may be relative, and still holds whatever values the file gave. */
export interface Stated {
  method: string;
  /** The server's part of the address, and the operation's own. */
  base: string;
  path: string;
  operation?: string;
  summary: string;
  parameters: Parameter[];
}

export interface Reading {
  format: string;
  operations: Stated[];
  notes: Set<string>;
  /** Whether the paths are examples with real ids in them, and not templates. */
  sampled?: boolean;
  /** Values that the file itself marks as credentials. */
  credentials?: readonly string[];
}

export const MAX_PARAMETERS = 200;

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';
