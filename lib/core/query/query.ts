import type { Pattern } from './pattern.ts';

/** Text to find: a case-folded literal, or a regular expression. */
export type Needle = { literal: string } | { pattern: Pattern };

export type TextField =
  | 'anywhere'
  | 'host'
  | 'path'
  | 'url'
  | 'method'
  | 'status'
  | 'type'
  | 'source'
  | 'identity'
  | 'tag'
  | 'header'
  | 'body'
  | 'req.header'
  | 'req.body'
  | 'res.header'
  | 'res.body';

export interface TextTerm {
  kind: 'text';
  field: TextField;
  needle: Needle;
}

/** Both ends of a status range are included. */
export type Term = TextTerm | { kind: 'status'; min: number; max: number } | { kind: 'since'; time: number };

/** An `and` with no parts matches everything. */
export type Query = Term | { kind: 'and' | 'or'; parts: readonly Query[] } | { kind: 'not'; part: Query };
