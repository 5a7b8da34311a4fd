import type { ScopeRule } from '../engagement.ts';
import { errorMessage } from '../errors.ts';
import { normalizeRule } from './rule.ts';

interface Skipped {
  text: string;
  reason: string;
  /** `exclude` means that something which should stay out of scope may now be in it. */
  effect?: ScopeRule['effect'];
}

export interface ScopePreview {
  /** For display. */
  format: string;
  rules: ScopeRule[];
  /** Lost exclusions come first. */
  skipped: Skipped[];
}

/** What a format's reader makes of each item in a file. Rules are not yet checked. */
export type Entry = ScopeRule | Skipped;

const MAX_ENTRIES = 20_000;
const MAX_SHOWN = 300;

export function buildPreview(format: string, entries: Iterable<Entry>): ScopePreview {
  const rules = new Map<string, ScopeRule>();
  const skipped: Skipped[] = [];
  let count = 0;
  for (const entry of entries) {
    if (++count > MAX_ENTRIES) {
      throw new Error(`A scope import can have at most ${MAX_ENTRIES.toLocaleString('en')} entries. Split the file.`);
    }
    const checked = 'reason' in entry ? entry : check(entry);
    if ('reason' in checked) skipped.push(forDisplay(checked));
    else rules.set(`${checked.effect} ${checked.text}`, checked);
  }
  skipped.sort((a, b) => Number(b.effect === 'exclude') - Number(a.effect === 'exclude'));
  return { format, rules: [...rules.values()], skipped };
}

function check(rule: ScopeRule): Entry {
  try {
    return normalizeRule(rule);
  } catch (error) {
    return { ...rule, reason: errorMessage(error) };
  }
}

function forDisplay(entry: Skipped): Skipped {
  const text = entry.text.length > MAX_SHOWN ? `${entry.text.slice(0, MAX_SHOWN).toWellFormed()}…` : entry.text;
  return { ...entry, text, reason: entry.effect === 'exclude' ? `NOT EXCLUDED. ${entry.reason}` : entry.reason };
}
