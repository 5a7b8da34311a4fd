import type { AuditEntry } from './audit.ts';
import { toCsv } from './csv.ts';

const COLUMNS = [
  'id',
  'time',
  'kind',
  'actor',
  'sessionId',
  'callId',
  'tool',
  'detail',
  'approval',
  'outcome',
  'result',
  'exchangeId',
];

export function exportAudit(entries: readonly AuditEntry[], format: 'jsonl' | 'csv'): Blob {
  const rows = entries.map(({ id, at, ...rest }) => ({ id, time: new Date(at).toISOString(), ...rest }));
  if (format === 'jsonl')
    return new Blob(
      rows.map((row) => `${JSON.stringify(row)}\n`),
      { type: 'application/jsonl' },
    );
  return new Blob([toCsv(COLUMNS, rows)], { type: 'text/csv' });
}
