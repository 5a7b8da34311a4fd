import { type HttpRequest, headerValue } from '../exchange.ts';
import { isCredentialHeader, isCsrfName, isSessionCookie } from '../identities/places.ts';
import type { InsertionPoint } from '../insertion/point.ts';
import { holdsHandle } from '../secrets/handle.ts';
import { isPlaceholder } from '../site-map/route.ts';
import type { Point } from './target.ts';

const MOST_INPUTS = 40;
const MOST_AMBIENT = 12;
const MAX_VALUE_LENGTH = 4000;

/** Buttons, cache breakers, trackers and a framework's own state. */
const IDLE_NAME = /^(?:_|_ts|submit|commit|utf8|utm_\w+|[fg]\w?clid|__[A-Z]+|_method|operationName|jsonrpc)$/i;
const GRAPHQL = /^\s*(?:(?:query|mutation|subscription)\b[^{]{0,2000})?\{\s*\w/;
const LOGGED_HEADER = /^(?:user-agent|referer)$/i;
const APP_HEADER = /^x-(?!requested-with|request-id|correlation|trace|b3|http-method|sidescope|bug-bounty)/i;
const DOCUMENT = /\.(?!html?$|php\d?$|aspx?$|jsp$|do$|action$|cgi$|json$|xml$)[a-z][a-z\d]{1,4}$/i;

/** Applications log it, and no browser sends it. The address is one that is reserved for documents. */
const FORWARDED: Point = {
  id: 'header:x-forwarded-for',
  kind: 'header',
  name: 'X-Forwarded-For',
  value: '192.0.2.1',
  role: 'ambient',
};

interface Sample {
  request: HttpRequest;
  /** From the masked request. */
  points: readonly InsertionPoint[];
  /** The route's path. */
  segments: readonly string[];
  writes: boolean;
}

function roleOfSegment({ id, value }: InsertionPoint, { segments, writes }: Sample): Point['role'] | undefined {
  const place = Number(id.slice('path:'.length));
  if (value === '') return undefined;
  if (isPlaceholder(segments[place - 1] ?? '')) return 'input';
  if (writes || place !== segments.length || place === 1) return undefined;
  return DOCUMENT.test(value) ? 'input' : value.includes('.') ? undefined : 'doubtful';
}

function roleOf(point: InsertionPoint, sample: Sample): Point['role'] | undefined {
  const { kind, name, value } = point;
  if (isCsrfName(name) || value.length > MAX_VALUE_LENGTH) return undefined;
  if (kind === 'cookie') return name.startsWith('_') || isSessionCookie({ name, value: 'x' }) ? undefined : 'ambient';
  // Part of a secret may not be sent, and a wrong password may lock its account.
  if (holdsHandle(value)) return undefined;
  if (kind === 'path') return roleOfSegment(point, sample);
  if (kind === 'header') {
    const isOwn = APP_HEADER.test(name) && !isCredentialHeader([name, value]);
    return isOwn || LOGGED_HEADER.test(name) ? 'ambient' : undefined;
  }
  const holdsOthers = sample.points.some(({ id }) => id.startsWith(`${point.id}>`));
  const isDocument = name === 'query' && GRAPHQL.test(value);
  if (IDLE_NAME.test(name) || holdsOthers || isDocument) return undefined;
  return point.id.startsWith('cookie:') ? 'ambient' : 'input';
}

/** The points that are worth a probe. A name that repeats is tried once, and `skip` has names in lower case. */
export function choosePoints(sample: Sample, skip: ReadonlySet<string>): Point[] {
  const chosen = sample.points
    .filter(({ id, name }) => !/#\d+$/.test(id) && !skip.has(name.toLowerCase()))
    .slice(0, 10 * MOST_INPUTS)
    .flatMap((point): Point[] => {
      const role = roleOf(point, sample);
      return role ? [{ ...point, role, value: holdsHandle(point.value) ? '' : point.value }] : [];
    });
  const addsForwarded = !headerValue(sample.request.headers, FORWARDED.name) && !skip.has('x-forwarded-for');
  const ambient = [...chosen.filter(({ role }) => role === 'ambient'), ...(addsForwarded ? [FORWARDED] : [])];
  return [
    ...chosen.filter(({ role }) => role !== 'ambient').slice(0, MOST_INPUTS),
    ...(sample.writes ? [] : ambient.slice(0, MOST_AMBIENT)),
  ];
}
