import type { FieldName } from './fields.ts';
import type { Pattern } from './pattern.ts';

/** Text to find: a case-folded literal, or a regular expression. */
export type Needle = { literal: string } | { pattern: Pattern };

/** A bare value has the field `anywhere`. */
export type TextField = Exclude<FieldName, 'since'> | 'anywhere';

interface TextTerm {
  kind: 'text';
  field: TextField;
  needle: Needle;
}

/** Both ends of a status range are included. */
export type Term = TextTerm | { kind: 'status'; min: number; max: number } | { kind: 'since'; time: number };

/** An `and` with no parts matches everything. */
export type Query = Term | { kind: 'and' | 'or'; parts: readonly Query[] } | { kind: 'not'; part: Query };
