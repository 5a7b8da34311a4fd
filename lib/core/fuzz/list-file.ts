import Papa from 'papaparse';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLED_ROWS = 100;

/** One value a line. Spaces can be the point of a payload, so only empty lines are dropped. */
export function linesOf(text: string): string[] {
  return text.split(/\r\n|[\r\n]/).filter((line) => line !== '');
}

const isFilled = (cell: string): boolean => cell.trim() !== '';

/** How many of the first rows have the same number of cells, if that is several, and how many rows there are. */
function evenness(text: string, delimiter: string): number {
  const { data } = Papa.parse<string[]>(text, { delimiter, preview: SAMPLED_ROWS, skipEmptyLines: 'greedy' });
  const widths = Map.groupBy(data, ({ length }) => length);
  widths.delete(1);
  return Math.max(0, ...widths.values().map(({ length }) => length)) / Math.max(1, data.length);
}

function columnsOf(text: string): string[][] {
  const [best] = DELIMITERS.map((delimiter) => ({ delimiter, share: evenness(text, delimiter) })).toSorted(
    (a, b) => b.share - a.share,
  );
  // With one column there is no delimiter, but cells are still quoted.
  const delimiter = best && best.share > 0.5 ? best.delimiter : '\0';
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, skipEmptyLines: 'greedy' });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.index).split('\n').length;
    throw new Error(`Line ${line} has a stray quote. Mend it, or rename the file to .txt to take each line as it is.`);
  }
  // A title stands alone in its row, above the table.
  const start = data.findIndex((row) => row.filter(isFilled).length > 1);
  const rows = start > 0 && start < data.length / 2 ? data.slice(start) : data;
  const width = rows.reduce((widest, { length }) => Math.max(widest, length), 0);
  return Array.from({ length: Math.min(width, SAMPLED_ROWS) }, (_, column) =>
    rows.map((row) => row[column] ?? ''),
  ).filter((cells) => cells.some(isFilled));
}

export const isTable = (fileName: string): boolean => /\.[ct]sv$/i.test(fileName);

/** The columns of a CSV or TSV file, or the lines of any other as one column. */
export function readListFile(name: string, text: string): string[][] {
  const unreadable = text.search(/[\0\uFFFD]/);
  if (unreadable >= 0) {
    const line = text.slice(0, unreadable).split('\n').length;
    throw new Error(`Line ${line} of ${name} is not UTF-8 or UTF-16 text. Save the file as UTF-8 text or CSV.`);
  }
  const columns = isTable(name) ? columnsOf(text.replace(/\r\n?/g, '\n')) : [linesOf(text)];
  if (!columns[0]?.length) throw new Error(`${name} holds no values.`);
  return columns;
}
