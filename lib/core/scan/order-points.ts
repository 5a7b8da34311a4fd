import { operationInFields } from '../site-map/operation.ts';
import type { Surveyed } from './survey.ts';
import type { Point } from './target.ts';

/** On how many routes a cookie or a header is audited, of those that respond to it. */
export const ROUTES_FOR_AMBIENT = 10;
/** How many points stand for all that reach the same code. */
const ALIKE = 2;
const DOUBTFUL_IN_A_FOLDER = 6;

const TELLING_NAME = /id$|^q$|search|query|name|file|path|url|redir|next|return|host|cmd|sort|order|filter|cat|user/i;

export type PointToAudit = Surveyed & { point: Point };

function promise({ survey, point }: PointToAudit): number {
  if (point.role === 'ambient') return survey.reactions[point.id] ?? 0;
  return point.role === 'doubtful' ? 0 : 4 + Number(TELLING_NAME.test(point.name)) + Number(point.kind !== 'path');
}

/** The groups that a point is in, and how many of each are audited. */
function groupsOf({ target, survey, point }: PointToAudit): [key: string, most: number][] {
  if (point.role === 'ambient') {
    return [
      [`${point.id} ${survey.change}`, ALIKE],
      [point.id, ROUTES_FOR_AMBIENT],
    ];
  }
  const [method, path = ''] = target.route.split(' ');
  if (point.role === 'doubtful') return [[path.slice(0, path.lastIndexOf('/')), DOUBTFUL_IN_A_FOLDER]];
  const chooses = operationInFields(path, new URLSearchParams([[point.name, point.value]]).toString()) !== '';
  return [[`${chooses ? `${method} ${path}` : target.route} ${point.id}`, ALIKE]];
}

/** The likeliest first, and without those that others stand for. */
export function orderPoints(surveyed: readonly Surveyed[]): PointToAudit[] {
  const taken = new Map<string, number>();
  const take = (group: string): number => taken.set(group, (taken.get(group) ?? 0) + 1).get(group) ?? 0;
  return surveyed
    .flatMap((each) => each.target.points.map((point) => ({ ...each, point })))
    .filter((each) => each.point.role !== 'ambient' || promise(each) > 0)
    .toSorted((a, b) => promise(b) - promise(a))
    .filter((each) => groupsOf(each).every(([key, most]) => take(`${each.target.origin} ${key}`) <= most));
}
