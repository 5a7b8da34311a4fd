import { setImmediate } from 'node:timers/promises';
import { findWords } from '../../lib/protocol/search.ts';
import type { SessionRow } from '../store/schema.ts';
import type { SessionStore } from '../store/sessions.ts';
import { textOf } from './context/turn-text.ts';

interface Match {
  row: SessionRow;
  snippet?: string;
}

/** Matched here and not in SQL, where each database folds letter case differently. */
export async function searchSessions(
  sessions: SessionStore,
  rows: readonly SessionRow[],
  query: string,
): Promise<Match[]> {
  if (!query.trim()) return rows.map((row) => ({ row }));
  const found: Match[] = [];
  for (const row of rows) {
    const snippet = findWords((await sessions.talkOf(row)).map(textOf), query);
    if (snippet ?? findWords([row.title], query)) found.push({ row, snippet });
    // Other sessions go on streaming meanwhile.
    await setImmediate();
  }
  return found;
}
