import Papa from 'papaparse';
import type { AuditEntry } from './audit.ts';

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

/** Also behind spaces and across lines, which the library's own pattern lets through. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

export function exportAudit(entries: readonly AuditEntry[], format: 'jsonl' | 'csv'): Blob {
  const rows = entries.map(({ id, at, ...rest }) => ({ id, time: new Date(at).toISOString(), ...rest }));
  if (format === 'jsonl')
    return new Blob(
      rows.map((row) => `${JSON.stringify(row)}\n`),
      { type: 'application/jsonl' },
    );
  // Spreadsheets read the file as UTF-8 only if it starts with a byte-order mark.
  return new Blob(['\uFEFF', Papa.unparse({ fields: COLUMNS, data: rows }, { escapeFormulae: FORMULA })], {
    type: 'text/csv',
  });
}
