import { type Markup, markup } from './markup.ts';
import type { Report } from './report.ts';
import { SEVERITY_NAMES, tally } from './wording.ts';

/** Lengths across are percentages, so that the chart fits any page and its text keeps its size. */
const LONGEST_BAR = 98;
const SHORTEST_BAR = 1;
/** The rest are pixels. */
const COUNTS_LEFT = 100;
const ROW = 40;
const LABEL = 20;
const BAR = 10;

function countLabel({ confirmed, drafts }: { confirmed: number; drafts: number }): string {
  return [confirmed > 0 && `${confirmed} confirmed`, drafts > 0 && `${drafts} unconfirmed`].filter(Boolean).join(', ');
}

/** Every bar has its name and its counts above it, and drafts are hollow, so it reads without colour. */
export function severityChart(report: Report): Markup {
  const rows = tally(report);
  const most = Math.max(1, ...rows.map(({ confirmed, drafts }) => confirmed + drafts));
  const width = (count: number): number => count && Math.max(SHORTEST_BAR, Math.round((count / most) * LONGEST_BAR));
  const bars = rows.map((row, index) => {
    const [solid, hollow] = [width(row.confirmed), width(row.drafts)];
    const bar = (kind: string, x: number, length: number): Markup | false =>
      length > 0 && markup`<rect class="${kind}" x="${x}%" y="${LABEL}" width="${length}%" height="${BAR}"/>`;
    return markup`<g class="${row.severity}" transform="translate(0  ${index * ROW})">
<text class="name" y="${LABEL / 2}">${SEVERITY_NAMES[row.severity]}</text>
${bar('solid', 0, solid)}${bar('hollow', solid, hollow)}
<text x="${COUNTS_LEFT}" y="${LABEL / 2}">${countLabel(row) || 'None'}</text></g>\n`;
  });
  const spoken = rows.map((row) => `${SEVERITY_NAMES[row.severity]}: ${countLabel(row) || 'none'}.`).join(' ');

  return markup`<figure class="chart"><figcaption>Findings by severity</figcaption>
<svg role="img" aria-label="${spoken}" height="${rows.length * ROW}">
${bars}</svg></figure>\n`;
}
