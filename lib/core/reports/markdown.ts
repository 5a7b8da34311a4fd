import type { Stretch } from '../findings/excerpt.ts';
import { textOf } from '../findings/stretches.ts';
import { code, codeBlock, inline, prose } from './markdown-text.ts';
import type { Report, ReportEvidence, ReportFinding } from './report.ts';
import * as say from './wording.ts';

type Blocks = string[];

function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

function facts(list: readonly say.Fact[]): string {
  return bullets(list.map(([label, value]) => `**${label}:** ${inline(value)}`));
}

function places(list: readonly { method: string; url: string }[]): string {
  return bullets(list.map(({ method, url }) => code(`${method} ${url}`)));
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  return [head, head.map(() => '---'), ...rows.map((row) => row.map(inline))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/** A section with nothing in it is left out. */
function section(level: number, title: string, ...blocks: Blocks): Blocks {
  return blocks.some(Boolean) ? [`${'#'.repeat(level)} ${title}`, ...blocks] : [];
}

/** A code block cannot mark text, so the highlights are repeated under it. */
function message(stretches: readonly Stretch[]): Blocks {
  const marks = new Set(stretches.filter(({ marked, text }) => marked && text.trim()).map(({ text }) => code(text)));
  return [codeBlock(textOf(stretches)), marks.size > 0 ? `Highlighted: ${[...marks].join(', ')}` : ''];
}

function evidence(item: ReportEvidence, roles: say.RoleNames): Blocks {
  const { role, note, exchange } = item;
  return [
    `**${roles[role]}:** ${inline(say.evidenceCaption(item))}`,
    prose(note ?? ''),
    ...(exchange ? [...message(exchange.request), ...message(exchange.response)] : [say.LOST_EXCHANGE]),
  ];
}

function steps(list: readonly string[]): string {
  return list
    .map((step, index) => {
      const number = `${index + 1}. `;
      return number + prose(step, ' '.repeat(number.length));
    })
    .join('\n');
}

function finding(item: ReportFinding): Blocks {
  return [
    `### ${item.id}: ${inline(item.title)}`,
    say.isDraft(item) ? `> **${say.DRAFT_NOTICE}**` : '',
    facts([['Severity', say.SEVERITY_NAMES[item.severity]], ...say.findingFacts(item)]),
    ...section(4, 'Description', prose(item.description)),
    ...section(4, 'Steps to reproduce', steps(item.steps)),
    ...section(4, 'Remedy', prose(item.remedy)),
    ...section(4, 'Instances', places(item.instances), item.moreInstances ? say.MORE_INSTANCES : ''),
    ...section(4, 'Evidence', ...item.evidence.flatMap((each) => evidence(each, say.ROLES))),
    ...item.retests.flatMap((retest) => [
      `#### Retest of ${say.moment(retest.at)}: ${retest.verdict}`,
      prose(retest.reason),
      ...retest.evidence.flatMap((each) => evidence(each, say.RETEST_ROLES)),
    ]),
  ];
}

function summary(report: Report): Blocks {
  const counts = say
    .tally(report)
    .map(({ severity, confirmed, drafts }) => [say.SEVERITY_NAMES[severity], `${confirmed}`, `${drafts}`]);
  const overview = report.findings.map((item) => [
    item.id,
    item.title,
    item.host,
    say.SEVERITY_NAMES[item.severity],
    say.standing(item),
  ]);
  return [
    ...say.summary(report).map(inline),
    table(['Severity', 'Confirmed', 'Unconfirmed'], counts),
    table(['ID', 'Finding', 'Host', 'Severity', 'Status'], overview),
  ];
}

export function writeMarkdown(report: Report): string {
  const { scope, authorisation } = report.engagement;
  const rules = scope.map(({ effect, text }) => `${say.SCOPE_EFFECTS[effect]}: ${code(text)}`);
  const blocks = [
    `# ${say.REPORT_TITLE}`,
    facts(say.coverFacts(report)),
    ...section(2, 'Executive summary', ...summary(report)),
    ...section(2, 'Scope', bullets(rules) || say.NO_SCOPE),
    ...section(3, 'Authorisation', prose(authorisation)),
    ...section(3, 'Rules of engagement', facts(say.ruleFacts(report))),
    '## Coverage',
    ...section(3, 'What was tested', bullets(say.tested(report).map(inline))),
    ...section(3, 'What was not tested', bullets(say.untested(report).map(inline))),
    ...say.findingGroups(report).flatMap(({ title, findings }) => [`## ${title}`, ...findings.flatMap(finding)]),
    ...section(
      2,
      'Appendix',
      ...say.routeGroups(report).flatMap(({ title, routes }) => section(3, title, places(routes))),
      ...section(3, 'Passive checks', bullets(report.coverage.passiveChecks.map(inline))),
    ),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
