import Papa from 'papaparse';

/** Also behind spaces and across lines, which the library's own pattern lets through. */
const FORMULA = /^\s*[=+\-@]|^[\t\r]/;

/** A table in which no cell is a formula. */
export function toCsv(columns: string[], rows: object[]): string {
  // Spreadsheets read the file as UTF-8 only if it starts with a byte-order mark.
  return `\uFEFF${Papa.unparse({ fields: columns, data: rows }, { escapeFormulae: FORMULA })}`;
}
