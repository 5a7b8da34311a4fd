import { Denied } from '../../core/errors.ts';
import { excerpt } from '../../core/findings/excerpt.ts';
import type { Finding } from '../../core/findings/finding.ts';
import type { Lens } from '../../core/lens.ts';
import { parseQuery } from '../../core/query/parse.ts';
import type { FindingsCapabilities, MaskedFinding } from '../../tools/findings-capabilities.ts';
import type { Warrant } from '../egress/egress.ts';
import type { Workspace } from '../workspace.ts';

function maskFinding({ cause: _, ...finding }: Finding, lens: Lens): MaskedFinding {
  const { title, description, steps, remedy, instances, evidence, retests } = finding;
  return {
    ...finding,
    title: lens.text(title),
    description: lens.text(description),
    steps: steps.map((step) => lens.text(step)),
    remedy: lens.text(remedy),
    instances: instances.map((instance) => ({ ...instance, url: lens.url(instance.url) })),
    evidence: evidence.map(({ exchangeId, role, note }) => ({ exchangeId, role, note: note && lens.text(note) })),
    retests: retests.map(({ at, verdict, reason, evidence: cited }) => ({
      at,
      verdict,
      reason: lens.text(reason),
      exchangeIds: cited.map(({ exchangeId }) => exchangeId),
    })),
  };
}

export function findingsCapabilities(
  workspace: Workspace,
  { caller, signal, onProgress }: Warrant,
): { [N in keyof FindingsCapabilities]: () => FindingsCapabilities[N] } {
  const { findings, checks, notes, reports, traffic } = workspace;
  const { lens } = workspace.secrets;
  const requireDraft = ({ id, status }: Finding): void => {
    findings.require(id);
    if (status !== 'draft') throw new Denied(`The tester has marked F${id} as ${status}, so only they can change it.`);
  };

  const author = caller.actor === 'tester' ? 'tester' : 'agent';
  return {
    findings: () => ({
      list: async () => {
        await checks.catchUp();
        return findings
          .list()
          .flatMap((finding) => findings.inScope(finding) ?? [])
          .map((finding) => maskFinding(finding, lens));
      },
      require: (id) => maskFinding(findings.require(id), lens),
      excerpt: async (id, exchangeId) => {
        const highlights = findings
          .require(id)
          .evidence.flatMap((item) => (item.exchangeId === exchangeId ? item.highlights : []));
        const { request, response } = excerpt(await workspace.requireInScope(exchangeId), highlights, lens);
        return [...request, ...response];
      },
    }),
    findingEditor: () => ({
      create: (text, evidence) => findings.create(author, 'draft', text, evidence),
      update: (id, changes) =>
        findings.update(id, (current) => {
          requireDraft(current);
          return changes;
        }),
      delete: (id) => findings.delete(id, requireDraft),
    }),
    checks: () => ({
      custom: checks.custom,
      scan: async (query) => {
        const last = traffic.nextId - 1;
        const ids = (await traffic.search(query ?? parseQuery(''), { reader: workspace.reader, signal })).toReversed();
        const scan = await checks.scan(ids, signal, (read) => onProgress?.(read, ids.length));
        if (!query) await checks.checkedAllUpTo(last);
        return scan;
      },
    }),
    checkEditor: () => ({ save: (check) => checks.save(check), delete: (id) => checks.delete(id) }),
    notes: () => ({
      list: async () => (await notes.list()).map((note) => ({ ...note, text: lens.text(note.text) })),
      save: (text, id) => notes.save(author, text, id),
    }),
    reports: () => ({ build: (format, drafts) => reports.buildForTool(format, drafts) }),
  };
}
