import { z } from 'zod';
import { crawlPlan } from '../crawl/plan.ts';
import { ROUTES_FOR_AMBIENT } from './order-points.ts';
import { activeCheckId } from './stored.ts';
import { type Target, target } from './target.ts';

/** Something that was left out, by its masked route. */
const omission = z.object({ route: z.string(), why: z.string() });
export type Omission = z.infer<typeof omission>;

export const MAY_WRITE = 'they may change state, and state_changing is off';

export const samples = z.object({ targets: z.array(target), omitted: z.array(omission) });
export type Samples = z.infer<typeof samples>;

/** What an approval is bound to. A configuration is here by its content, so changing it later changes nothing. */
export const auditPlan = z.object({
  seed: z.string(),
  checks: z.array(activeCheckId),
  skip: z.array(z.string()),
  identity: z.string().optional(),
  stateChanging: z.boolean(),
  source: z.union([samples, z.object({ crawl: crawlPlan })]),
});
export type AuditPlan = z.infer<typeof auditPlan>;

/** Requests for a route's baseline and its own checks, and for one point: usually, and with every check escalated. */
export const USUAL = { route: 3, input: 7, other: 1, ambient: 1 };
const MOST = { route: 60, point: 140 };

export function requestsFor(targets: readonly Target[]): { expected: number; most: number } {
  const ambient = new Set(targets.flatMap(({ points }) => points.filter(isAmbient).map(({ id }) => id)));
  const shared = ambient.size * Math.min(targets.length, ROUTES_FOR_AMBIENT);
  const total = { expected: shared * USUAL.ambient, most: shared * MOST.point };
  for (const { points, writes, guarded } of targets) {
    const own = points.filter((point) => !isAmbient(point));
    const usual = own.reduce((sum, { role }) => sum + (role === 'input' ? USUAL.input : USUAL.other), USUAL.route);
    // A write may load its form's page before, and the page that it redirects to after.
    const trips = 1 + Number(writes) + Number(guarded);
    total.expected += usual * Math.min(trips, 2);
    total.most += (MOST.route + own.length * MOST.point) * trips;
  }
  return total;
}

function isAmbient({ role }: Target['points'][number]): boolean {
  return role === 'ambient';
}
