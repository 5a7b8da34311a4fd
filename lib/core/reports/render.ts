import type { ReportFormat } from '../../protocol/report.ts';
import { writeCsv } from './csv.ts';
import { writeHtml } from './html.ts';
import { writeMarkdown } from './markdown.ts';
import { prepareReport } from './prepare.ts';
import type { ReportInput } from './report-input.ts';
import type { Report } from './report.ts';
import { toSarif } from './sarif.ts';

const JSON_FORMAT = { format: 'sidescope-report', version: 1 };
const MOST_NAME_WORDS = 6;

function toJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

const FORMATS: Record<ReportFormat, { extension: string; mediaType: string; write(report: Report): string }> = {
  html: { extension: 'html', mediaType: 'text/html', write: writeHtml },
  markdown: { extension: 'md', mediaType: 'text/markdown', write: writeMarkdown },
  csv: { extension: 'csv', mediaType: 'text/csv', write: writeCsv },
  json: { extension: 'json', mediaType: 'application/json', write: (report) => toJson({ ...JSON_FORMAT, ...report }) },
  sarif: { extension: 'sarif', mediaType: 'application/sarif+json', write: (report) => toJson(toSarif(report)) },
};

function fileStem({ engagement, generatedAt, masked }: Report): string {
  const words = engagement.name.toLowerCase().match(/[\p{L}\p{M}\p{N}]{1,20}/gu) ?? [];
  const kind = masked ? 'report' : 'unmasked-report';
  return [...words.slice(0, MOST_NAME_WORDS), kind, generatedAt.slice(0, 10)].join('-');
}

export async function renderReport(
  format: ReportFormat,
  input: ReportInput,
): Promise<{ name: string; mediaType: string; text: string }> {
  const report = await prepareReport(input);
  const { extension, mediaType } = FORMATS[format];
  return { name: `${fileStem(report)}.${extension}`, mediaType, text: FORMATS[format].write(report) };
}
