import type { Args } from '../catalog/index.ts';
import { CONTENT_TOKENS, counted, pageOf, shareLines, shorten, shortenTo } from '../core/describe/budget.ts';
import { headerText } from '../core/exchange.ts';
import type { Evidence, Highlight } from '../core/findings/finding.ts';
import { parseFindingId } from '../core/findings/id.ts';
import type { MaskedExchange, MaskedMessage } from '../core/masked-exchange.ts';
import type { MaskedFinding } from './findings-capabilities.ts';
import type { Capabilities, Handler, Traffic } from './handler.ts';

export function describeFinding({
  id,
  severity,
  status,
  cwe,
  title,
  instances,
  moreInstances,
  retests,
}: MaskedFinding): string {
  const [first] = instances;
  const others = instances.length > 1 ? ` (and ${moreInstances ? 'over ' : ''}${instances.length - 1} more)` : '';
  const retested = retests.length > 0 ? `, retest: ${retests.at(-1)?.verdict}` : '';
  return `F${id} ${severity} ${cwe ? `CWE-${cwe}` : 'no CWE'} ${shorten(title, 150)}: ${first?.method} ${shorten(first?.url ?? '', 160)}${others} [${status}${retested}]`;
}

function describeFindings(findings: readonly MaskedFinding[], offset: number): string[] {
  const live = findings.filter(({ status }) => status !== 'false positive');
  const dismissed = findings.length - live.length;
  const note = dismissed > 0 ? [`[${counted(dismissed, 'false positive')} left out.]`] : [];
  return [...pageOf(live, offset, describeFinding), ...note];
}

export const listFindings: Handler<'list_findings'> = async ({ offset = 0 }, { findings }) =>
  describeFindings(await findings.list(), offset).join('\n') || 'No findings.';

async function describeEvidence(
  { id, evidence }: MaskedFinding,
  findings: Capabilities['findings'],
): Promise<string[]> {
  const lines: string[] = [];
  for (const { exchangeId, role, note } of evidence.slice(0, 12)) {
    const marked = (await findings.excerpt(id, exchangeId)).filter((stretch) => stretch.marked);
    const quotes = [...new Set(marked.map(({ text }) => JSON.stringify(shorten(text, 120))))].slice(0, 3);
    lines.push([`${role} #${exchangeId}`, note && shorten(note, 200), ...quotes].filter(Boolean).join(' '));
  }
  return lines;
}

export const getFinding: Handler<'get_finding'> = async ({ id }, { findings }) => {
  const finding = findings.require(parseFindingId(id));
  const { confidence, author, cvss, description, steps, remedy, instances, retests } = finding;
  const sections: [string, string[]][] = [
    ['Steps', steps.map((step, index) => `${index + 1}. ${shortenTo(step, 100)}`)],
    ['Evidence', await describeEvidence(finding, findings)],
    [
      'Retests',
      retests
        .toReversed()
        .map(
          ({ verdict, reason, exchangeIds }) =>
            `${verdict}: ${shortenTo(reason, 80)} ${exchangeIds.map((cited) => `#${cited}`).join(' ')}`,
        ),
    ],
    [
      'Places',
      instances.length > 1
        ? instances.map(({ method, url, exchangeId }) => `#${exchangeId} ${method} ${shorten(url, 160)}`)
        : [],
    ],
  ];
  const shown = shareLines(
    sections.map(([, lines]) => lines),
    CONTENT_TOKENS - 800,
  );
  return [
    describeFinding(finding),
    [`Confidence: ${confidence}`, `by: ${author}`, cvss].filter(Boolean).join(', '),
    shortenTo(description, 450),
    remedy && `Remedy: ${shortenTo(remedy, 200)}`,
    ...sections.flatMap(([title, lines], index) => (lines.length > 0 ? [`${title}:`, ...(shown[index] ?? [])] : [])),
  ]
    .filter(Boolean)
    .join('\n');
};

const headText = (message: MaskedMessage | undefined): string => headerText(message?.headers ?? []);

function highlightsIn({ request, response }: MaskedExchange, texts: readonly string[]): Highlight[] {
  const parts: [Highlight['part'], string | undefined][] = [
    ['url', request.url],
    ['request.headers', headText(request)],
    ['request.body', request.text()],
    ['response.headers', headText(response)],
    ['response.body', response?.text()],
  ];
  return texts.flatMap((text) =>
    parts.filter(([, content]) => content?.includes(text)).map(([part]) => ({ part, text })),
  );
}

async function gatherEvidence(
  {
    evidence: proofs,
    controls = [],
    highlights = [],
  }: Pick<Args<'create_finding'>, 'evidence' | 'controls' | 'highlights'>,
  traffic: Traffic,
): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  for (const exchangeId of new Set([...proofs, ...controls])) {
    const role = proofs.includes(exchangeId) ? 'proof' : 'control';
    evidence.push({ exchangeId, role, highlights: highlightsIn(await traffic.require(exchangeId), highlights) });
  }
  const lost = highlights.findIndex(
    (text) => !evidence.some((item) => item.highlights.some((found) => found.text === text)),
  );
  if (lost >= 0)
    throw new Error(
      `Highlight ${lost + 1} is in none of the cited exchanges. Copy it exactly, from get_exchange or read_body.`,
    );
  return evidence;
}

export const createFinding: Handler<'create_finding'> = async (
  { evidence, controls, highlights, ...given },
  { traffic, findingEditor },
) => {
  const text = { confidence: 'firm' as const, description: '', steps: [], remedy: '', ...given };
  const id = await findingEditor.create(text, await gatherEvidence({ evidence, controls, highlights }, traffic));
  return `F${id} is a draft until the tester confirms it.`;
};

export const updateFinding: Handler<'update_finding'> = async (
  { id, evidence, controls, highlights, ...text },
  { traffic, findingEditor },
) => {
  if (!evidence && (controls ?? highlights))
    throw new Error('Give the evidence too: controls and highlights are replaced together with it.');
  const cited = evidence && { evidence: await gatherEvidence({ evidence, controls, highlights }, traffic) };
  if (!cited && Object.keys(text).length === 0) throw new Error('Give the fields to change.');
  await findingEditor.update(parseFindingId(id), { ...text, ...cited });
  return `Updated F${parseFindingId(id)}.`;
};

export const deleteFinding: Handler<'delete_finding'> = async ({ id }, { findingEditor }) => {
  await findingEditor.delete(parseFindingId(id));
  return `Deleted F${parseFindingId(id)}.`;
};

export const generateReport: Handler<'generate_report'> = async ({ format = 'html', confirmed_only }, { reports }) => {
  const { id, findings, drafts } = await reports.build(format, !confirmed_only);
  return `report_id: ${id}\nIt has ${counted(findings, 'finding')}, ${drafts} of them unconfirmed. The tester can download it from Findings.`;
};
