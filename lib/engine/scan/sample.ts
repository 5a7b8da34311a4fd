import { isBrowsed, isStatic } from '../../core/access/samples.ts';
import { isDestructive, onlyReads } from '../../core/crawl/reads.ts';
import { CODE_FILE, MEDIA_FILE } from '../../core/crawl/url-risk.ts';
import type { Exchange, ExchangeSummary } from '../../core/exchange.ts';
import { siteFor, takeReceived } from '../../core/identities/jar.ts';
import { carriesCsrfToken } from '../../core/identities/places.ts';
import { NOBODY } from '../../core/identities/stored.ts';
import { isSignInUrl } from '../../core/identities/turns.ts';
import { insertionPoints } from '../../core/insertion/points.ts';
import { maskExchange } from '../../core/masked-exchange.ts';
import type { Query } from '../../core/query/query.ts';
import { choosePoints } from '../../core/scan/choose-points.ts';
import { MARKER } from '../../core/scan/markers.ts';
import { type AuditPlan, MAY_WRITE, type Samples } from '../../core/scan/plan.ts';
import { isSignIn } from '../../core/scan/sign-in.ts';
import type { Target } from '../../core/scan/target.ts';
import { pathOf, type Route } from '../../core/site-map/route.ts';
import { splitUrl } from '../../core/site-map/template.ts';
import { Pace } from '../../core/traffic/search/pace.ts';
import type { Workspace } from '../workspace.ts';

const MOST_TARGETS = 2000;
/** How many of a route's exchanges with one query are read, in search of other bodies or of one that is no replay. */
const MOST_READ = 12;
/** A small application may serve every page from one path. */
const MOST_SHAPES = 40;
const STREAM = /^(?:websocket|eventsource|preflight)$/;

interface Wanted extends Pick<AuditPlan, 'identity' | 'stateChanging' | 'skip'> {
  query?: Query;
  /** These alone, and even if they are replays. */
  ids?: ReadonlySet<number>;
}

/** An image or a style sheet that a parameter chooses is made by code like any page. */
function takesInput(summary: ExchangeSummary): boolean {
  const { path, query } = splitUrl(summary.url);
  if (summary.status === 0 || STREAM.test(summary.resourceType) || summary.mediaType === 'text/event-stream')
    return false;
  return (
    !isStatic(summary) ||
    (summary.method !== 'OPTIONS' && query.includes('=') && !CODE_FILE.test(path) && !MEDIA_FILE.test(path))
  );
}

function startsSession(exchange: Exchange): boolean {
  const { url } = exchange.request;
  return isSignInUrl(url) && takeReceived(siteFor([], url), exchange).length > 0;
}

/** What worked comes first, then the newest that was browsed, then the oldest that a tool sent. */
function bestFirst(a: ExchangeSummary, b: ExchangeSummary): number {
  const faults = (summary: ExchangeSummary): number => 2 * Number(summary.status >= 400) + Number(!isBrowsed(summary));
  return faults(a) - faults(b) || (isBrowsed(a) ? b.id - a.id : a.id - b.id);
}

async function* candidates({ traffic }: Workspace, route: Route, { ids }: Wanted): AsyncGenerator<Exchange> {
  const usable = route.ids
    .flatMap((id) => (ids?.has(id) === false ? [] : (traffic.summary(id) ?? [])))
    .filter(
      (summary) => takesInput(summary) && (ids ?? !(MARKER.test(summary.url) || summary.url.includes('console.count'))),
    );
  const names = ({ url }: ExchangeSummary): string =>
    [...new URLSearchParams(splitUrl(url).query).keys()].toSorted().join();
  for (const alike of Map.groupBy(usable.toSorted(bestFirst), names).values().take(MOST_SHAPES)) {
    for await (const exchange of traffic.read(alike.slice(0, MOST_READ).map(({ id }) => id))) {
      // A replay may be an attack already, such as an earlier audit's.
      if (!ids && exchange.parentId !== undefined) continue;
      yield exchange;
      if (route.method === 'GET') break;
    }
  }
}

function targetOf({ secrets, identities }: Workspace, exchange: Exchange, route: Route, wanted: Wanted): Target {
  const writes = isSignIn(exchange.request) || !onlyReads(exchange.request);
  const signsIn = writes ? isSignIn(exchange.request) : startsSession(exchange);
  const as = signsIn ? NOBODY : wanted.identity;
  const request = as === undefined ? exchange.request : identities.apply(as, exchange.request);
  const points = insertionPoints(maskExchange({ ...exchange, request, response: undefined }, secrets.lens).request);
  const skip = new Set(wanted.skip.map((name) => name.trim().toLowerCase()));
  return {
    id: exchange.id,
    origin: route.origin,
    route: `${route.method} ${pathOf(route)} ${route.operation}`.trim(),
    writes,
    signsIn,
    guarded: carriesCsrfToken(exchange.request),
    points: choosePoints({ request, points, segments: route.segments, writes }, skip),
    fragments: [],
  };
}

function whyNot({ request }: Exchange, { writes }: Target, { stateChanging }: Wanted): string | undefined {
  if (!isSignIn(request) && isDestructive(request)) return 'they sign out, delete, or set a password';
  return writes && !stateChanging ? MAY_WRITE : undefined;
}

/** One exchange for each route and set of parameters. */
export async function sampleTraffic(workspace: Workspace, wanted: Wanted, signal: AbortSignal): Promise<Samples> {
  const samples: Samples = { targets: [], omitted: [] };
  const pace = new Pace(signal);
  for (const route of await workspace.siteMap.routes(wanted.query, { reader: workspace.reader, signal })) {
    const shapes = new Set<string>();
    for await (const exchange of candidates(workspace, route, wanted)) {
      const target = targetOf(workspace, exchange, route, wanted);
      const inputs = target.points.filter(({ role }) => role === 'input');
      const shape = inputs
        .map(({ id }) => id)
        .toSorted()
        .join();
      if (shapes.has(shape) || (inputs.length === 0 && (exchange.response?.status ?? 0) >= 400)) continue;
      shapes.add(shape);
      const why = whyNot(exchange, target, wanted);
      if (why !== undefined) samples.omitted.push({ route: target.route, why });
      else if (samples.targets.length < MOST_TARGETS) samples.targets.push(target);
      else samples.omitted.push({ route: target.route, why: `one audit takes at most ${MOST_TARGETS} requests` });
    }
    if (pace.due) await pace.pause();
  }
  return samples;
}
