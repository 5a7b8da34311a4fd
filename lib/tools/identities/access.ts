import { orderFor, type TrialPlan } from '../../core/access/trial-plan.ts';
import { counted, fitLines, RESULT_TOKENS, shorten } from '../../core/describe/budget.ts';
import { parseFindingId } from '../../core/findings/id.ts';
import { parseSessionName } from '../../core/identities/names.ts';
import type { MatrixCell, StoredMatrix } from '../../core/identities/stored.ts';
import type { Handler, Plan, Planner } from '../handler.ts';

type Row = StoredMatrix['rows'][number];

function planOf(summary: string, binding: TrialPlan): Plan {
  const orders = binding.stages.flat().map(orderFor);
  return { summary, orders, requests: orders.length, binding };
}

function describeCell(name: string, { verdict, reason, exchangeId, baselineId, findingId }: MatrixCell): string {
  const cited = [exchangeId, baselineId].flatMap((id) => (id === undefined ? [] : `#${id}`)).join(' against ');
  const finding = findingId === undefined ? '' : ` Finding F${findingId}.`;
  return `${name}: ${verdict} - ${reason}${cited && ` (${cited})`}.${finding}`;
}

const describeRow = ({ method, url, sampleId, owner }: Row): string =>
  `${method} ${shorten(url, 120)} (#${sampleId}, owned by ${owner})`;

export const planCompareAccess: Planner<'compare_access'> = async ({ id, identities }, { accessPlanner }) => {
  const { plan } = await accessPlanner.trial({ ids: [id], identities, includeWrites: true });
  const writes = plan.rows.some((row) => row.writes) ? ', which may change data,' : '';
  return planOf(`Send #${id}${writes} as ${plan.identities.join(', ')}, and check their sessions`, plan);
};

export const compareAccess: Handler<'compare_access'> = async (_, { access }) => {
  const { identities, rows } = await access.run();
  return rows
    .flatMap((row) => [
      ...row.cells.flatMap((cell, column) => (cell ? describeCell(identities[column] ?? '', cell) : [])),
      `Request: ${shorten(`${row.method} ${row.url}`, 200)}`,
      ...(parseSessionName(row.owner) === undefined ? [] : [`Its owner is not saved: ${row.owner}.`]),
    ])
    .join('\n');
};

export const planAccessMatrix: Planner<'run_access_matrix'> = async (args, { accessPlanner, engagement }) => {
  const { ids, query, identities, expect, include_writes: includeWrites = false } = args;
  if (ids && query !== undefined) throw new Error('Give query or ids, not both.');
  const { plan, writesLeftOut } = await accessPlanner.trial({ ids, query, identities, expect, includeWrites });
  const leftOut = `${counted(writesLeftOut, 'write')} left out`;
  if (plan.rows.length === 0) {
    throw new Error(
      writesLeftOut > 0
        ? `There are no reads to test, and ${leftOut}. Set include_writes to send those.`
        : 'No request of a signed-in user matches. Browse the target while signed in, or widen the query.',
    );
  }
  const writes = plan.rows.filter((row) => row.writes).length;
  const kind = writes > 0 ? `with ${counted(writes, 'write')} that may change data` : 'reads only';
  const endpoints = `${counted(plan.rows.length, 'endpoint')} as ${plan.identities.join(', ')}`;
  const whole = planOf(`Test ${endpoints}, ${kind}${writesLeftOut > 0 ? `, ${leftOut}` : ''}`, plan);
  const exchangeIds = plan.stages.flat().map(({ originalId }) => originalId);
  const requests = Math.min(exchangeIds.length, args.max_requests ?? engagement.rules.maxRequests);
  return { ...whole, requests, exchangeIds };
};

export const runAccessMatrix: Handler<'run_access_matrix'> = async (_, { access }) => {
  const { identities, rows } = await access.run();
  const cells = rows.flatMap((row) =>
    row.cells.flatMap((cell, column) => {
      const name = identities[column] ?? '';
      return cell && name !== row.owner
        ? [{ ...cell, name, line: `${describeRow(row)} ${describeCell(name, cell)}` }]
        : [];
    }),
  );
  const groups = Object.groupBy(cells, ({ flaw, verdict }) => (flaw ? 'flaws' : verdict));
  const { flaws = [], inconclusive = [], allowed = [], denied = [] } = groups;
  const findings = [...new Set(flaws.flatMap(({ findingId }) => (findingId === undefined ? [] : `F${findingId}`)))];
  // A cause that repeats down a column, such as an ended session, is told once.
  const doubts = Map.groupBy(inconclusive, ({ name, reason }) => `${name} ${reason}`)
    .values()
    .flatMap(([first, ...rest]) =>
      first ? [first.line + (rest.length > 0 ? ` Likewise ${rest.length} more.` : '')] : [],
    );
  const lines = [...flaws.map(({ line }) => line), ...doubts, ...allowed.map(({ line }) => line)];
  const shown = fitLines(lines, RESULT_TOKENS / 2);
  return [
    `${counted(rows.length, 'endpoint')}: ${counted(flaws.length, 'flaw')}, ${allowed.length} allowed with no sign of ` +
      `a flaw, ${denied.length} denied, ${inconclusive.length} inconclusive. Findings: ${findings.join(', ') || 'none'}.`,
    ...shown,
    ...(shown.length < lines.length ? [`[${lines.length - shown.length} more are in the tester's grid.]`] : []),
  ].join('\n');
};

export const planRetestFinding: Planner<'retest_finding'> = async ({ id }, { accessPlanner }) => {
  const findingId = parseFindingId(id);
  const plan = await accessPlanner.retest(findingId);
  return { summary: `Retest F${findingId}: replay its proof beside a control`, requests: plan.orders.length, ...plan };
};

export const retestFinding: Handler<'retest_finding'> = async (_, { access }) => {
  const { verdict, reason, evidence } = await access.retest();
  const cited = evidence.map(({ role, exchangeId }) => `${role} #${exchangeId}`).join(', ');
  return `${verdict}: ${reason}\nNew evidence, kept beside the old: ${cited}.`;
};
