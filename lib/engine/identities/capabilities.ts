import { z } from 'zod';
import type { IdentityNeed } from '../../catalog/identities.ts';
import { changesUser, isWrite } from '../../core/access/samples.ts';
import { trialPlan } from '../../core/access/trial-plan.ts';
import type { Exchange } from '../../core/exchange.ts';
import { NOBODY } from '../../core/identities/stored.ts';
import type { Job } from '../../tools/handler.ts';
import type { IdentityCapabilities, IdentityPlanning } from '../../tools/identities/index.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';
import { planRetest, retestPlan } from './plan-retest.ts';
import { planTrial, probeFor, sampleRoutes } from './plan-trial.ts';
import { runRetest } from './retest.ts';
import { Roster } from './roster.ts';
import { runMatrix, sendStages } from './run-matrix.ts';
import { saveIdentity } from './save.ts';
import { requireTab } from './tabs.ts';
import { TrialRun } from './trial-run.ts';

const saveSource = z.union([z.object({ exchangeId: z.int() }), z.object({ tabId: z.int(), origin: z.string() })]);

export function identityCapabilities(
  desk: Desk,
  warrant: Warrant,
  job: Job | undefined,
): { [N in IdentityNeed]: () => IdentityCapabilities[N] } {
  const { workspace } = desk;
  const { binding, signal } = warrant;
  return {
    identities: () => ({ list: () => workspace.identities.list() }),
    identityEditor: () => ({
      save: (name, role) => saveIdentity(workspace, { name, role }, saveSource.parse(binding), signal),
    }),
    access: () => ({
      probe: async () => {
        const plan = trialPlan.parse(binding);
        const run = await TrialRun.begin(workspace, await Roster.load(workspace, signal), plan);
        await sendStages({ desk, warrant }, plan, run);
        await run.noteHealth();
        const [ownId, anonymousId] = plan.stages.flat().map((ask) => run.answerId(ask));
        return { health: await run.health(plan.probes[0]?.identity ?? NOBODY), ownId, anonymousId };
      },
      run: async () => {
        const matrix = await runMatrix({ desk, warrant, job }, trialPlan.parse(binding));
        const rows = matrix.rows.filter(({ url }) => workspace.scope.includes(url));
        return { ...matrix, rows: rows.map((row) => ({ ...row, url: workspace.secrets.lens.url(row.url) })) };
      },
      retest: () => runRetest(desk, warrant, retestPlan.parse(binding)),
    }),
  };
}

export function identityPlanning({ workspace }: Desk, signal: AbortSignal): IdentityPlanning {
  const accessPlanner: IdentityPlanning['accessPlanner'] = {
    tab: async (id) => {
      const tab = await requireTab(workspace, id);
      return { tabId: tab.id, origin: new URL(tab.url).origin };
    },

    probe: async (given, id) => {
      const { name } = workspace.identities.require(given);
      const chosen = id === undefined ? undefined : await workspace.requireInScope(id);
      if (chosen && (isWrite(chosen.request) || changesUser(chosen.request)))
        throw new Error(`#${id} may change something. Give a plain read.`);
      const roster = await Roster.load(workspace, signal);
      const probe = chosen ? { originalId: chosen.id, identity: name } : await probeFor(workspace, roster, name);
      if (!probe) throw new Error(`No page of ${name}'s is recorded. Give the id of a read that needs a sign-in.`);
      const stages = [[probe, { ...probe, identity: NOBODY }]];
      return { id: '', identities: [name, NOBODY], rows: [], probes: [probe], expect: [], stages };
    },

    trial: async ({ ids, query = '', identities, expect, includeWrites }) => {
      const roster = await Roster.load(workspace, signal);
      let writesLeftOut = 0;
      async function* given(): AsyncGenerator<Exchange> {
        for (const id of new Set(ids)) yield await workspace.requireInScope(id);
      }
      async function* samples(): AsyncGenerator<Exchange> {
        for await (const sample of ids ? given() : sampleRoutes(workspace, roster, query, signal)) {
          if (includeWrites || !isWrite(sample.request)) yield sample;
          else writesLeftOut++;
        }
      }
      const names = identities ?? workspace.identities.all().map(({ name }) => name);
      const plan = await planTrial(workspace, roster, samples(), { names, expect, signal });
      return { plan, writesLeftOut };
    },

    retest: (findingId) => planRetest(workspace, findingId, signal),
  };
  return { accessPlanner };
}
