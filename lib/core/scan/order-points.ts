import { operationInFields } from '../site-map/operation.ts';
import type { Surveyed } from './survey.ts';
import type { Point } from './target.ts';

/** On how many routes a cookie or a header is audited, of those that respond to it. */
export const ROUTES_FOR_AMBIENT = 3;
/** In how many sets of parameters one parameter of a route is. */
const SAMPLES_FOR_INPUT = 2;

const TELLING_NAME = /id$|^q$|search|query|name|file|path|url|redir|next|return|host|cmd|sort|order|filter|cat|user/i;

export type PointToAudit = Surveyed & { point: Point };

function promise({ survey, point }: PointToAudit): number {
  if (point.role === 'ambient') return survey.reactions[point.id] ?? 0;
  return point.role === 'doubtful' ? 0 : 4 + Number(TELLING_NAME.test(point.name)) + Number(point.kind !== 'path');
}

/** Points with one key reach the same code. */
function shareOf({ target, point }: PointToAudit): { key: string; most: number } {
  if (point.role === 'ambient') return { key: point.id, most: ROUTES_FOR_AMBIENT };
  const [method, path = ''] = target.route.split(' ');
  if (point.role === 'doubtful') return { key: path.slice(0, path.lastIndexOf('/')), most: 3 * SAMPLES_FOR_INPUT };
  const chooses = operationInFields(path, new URLSearchParams([[point.name, point.value]]).toString()) !== '';
  return { key: `${chooses ? `${method} ${path}` : target.route} ${point.id}`, most: SAMPLES_FOR_INPUT };
}

/** The likeliest first, and without those that many others stand for. */
export function orderPoints(surveyed: readonly Surveyed[]): PointToAudit[] {
  const taken = new Map<string, number>();
  return surveyed
    .flatMap((each) => each.target.points.map((point) => ({ ...each, point })))
    .filter((each) => each.point.role !== 'ambient' || promise(each) > 0)
    .toSorted((a, b) => promise(b) - promise(a))
    .filter((each) => {
      const { key, most } = shareOf(each);
      const own = `${each.target.origin} ${key}`;
      taken.set(own, (taken.get(own) ?? 0) + 1);
      return (taken.get(own) ?? 0) <= most;
    });
}
