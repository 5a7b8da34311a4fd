import { type Markup, markup } from './markup.ts';
import type { Report } from './report.ts';
import { SEVERITY_NAMES, tally } from './wording.ts';

const WIDTH = 680;
const BARS_LEFT = 124;
const LONGEST_BAR = 340;
const SHORTEST_BAR = 4;
const ROW = 30;
const BAR = 18;

function countLabel({ confirmed, drafts }: { confirmed: number; drafts: number }): string {
  return [confirmed > 0 && `${confirmed} confirmed`, drafts > 0 && `${drafts} unconfirmed`].filter(Boolean).join(', ');
}

/** Every bar has its name and its counts beside it, and drafts are hollow, so it reads without colour. */
export function severityChart(report: Report): Markup {
  const rows = tally(report);
  const most = Math.max(1, ...rows.map(({ confirmed, drafts }) => confirmed + drafts));
  const width = (count: number): number => count && Math.max(SHORTEST_BAR, Math.round((count / most) * LONGEST_BAR));
  const bars = rows.map((row, index) => {
    const [solid, hollow] = [width(row.confirmed), width(row.drafts)];
    const bar = (kind: string, x: number, length: number): Markup | false =>
      length > 0 && markup`<rect class="${kind}" x="${x}" y="${(ROW - BAR) / 2}" width="${length}" height="${BAR}"/>`;
    return markup`<g class="${row.severity}" transform="translate(${BARS_LEFT} ${index * ROW})">
<text class="name" x="-12" y="${ROW / 2}">${SEVERITY_NAMES[row.severity]}</text>
${bar('solid', 0, solid)}${bar('hollow', solid, hollow)}
<text x="${solid + hollow + 10}" y="${ROW / 2}">${countLabel(row) || 'None'}</text></g>\n`;
  });
  const spoken = rows.map((row) => `${SEVERITY_NAMES[row.severity]}: ${countLabel(row) || 'none'}.`).join(' ');
  const height = rows.length * ROW;
  return markup`<figure class="chart"><figcaption>Findings by severity</figcaption>
<svg role="img" aria-label="${spoken}" viewBox="0 0 ${WIDTH} ${height}">
<path d="M${BARS_LEFT} 0v${height}"/>${bars}</svg></figure>\n`;
}
