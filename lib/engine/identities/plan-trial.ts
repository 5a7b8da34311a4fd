import { parseExpectation } from '../../core/access/expectations.ts';
import { chooseProbe } from '../../core/access/health.ts';
import { chooseListing, isLedTo } from '../../core/access/listing.ts';
import { referencesIn } from '../../core/access/reference.ts';
import { refusalIn } from '../../core/access/refusal.ts';
import { changesUser, isBrowsed, isStatic, isWrite } from '../../core/access/samples.ts';
import { type Ask, asksOfRow, keyOfAsk, type TrialPlan, type TrialRow } from '../../core/access/trial-plan.ts';
import type { Party } from '../../core/access/trial.ts';
import type { Exchange } from '../../core/exchange.ts';
import { NOBODY } from '../../core/identities/stored.ts';
import { parseQuery } from '../../core/query/parse.ts';
import { Pace } from '../../core/traffic/search/pace.ts';
import type { Workspace } from '../workspace.ts';
import type { Roster } from './roster.ts';

const MOST_ROWS = 2000;
/** How many of an owner's exchanges on one route are read to find one that worked. */
const TRIES = 3;

/** The newest exchange that worked, for each route and signed-in owner. */
export async function* sampleRoutes(
  workspace: Workspace,
  roster: Roster,
  query: string,
  signal: AbortSignal,
): AsyncGenerator<Exchange> {
  const { traffic, siteMap, reader } = workspace;
  const routes = await siteMap.routes(query.trim() === '' ? undefined : parseQuery(query), { reader, signal });
  for (const { ids } of routes) {
    const usable = ids
      .flatMap((id) => traffic.summary(id) ?? [])
      .filter((summary) => summary.status >= 200 && summary.status < 400 && !isStatic(summary));
    const browsed = usable.filter(isBrowsed);
    const byOwner = Map.groupBy(browsed.length > 0 ? browsed : usable, ({ id }) => roster.ownerOfId(id) ?? NOBODY);
    byOwner.delete(NOBODY);
    for (const own of byOwner.values()) {
      for await (const exchange of traffic.read(own.slice(0, TRIES).map(({ id }) => id))) {
        const refusal = refusalIn(exchange);
        const isDone = refusal?.kind === 'redirect' && isWrite(exchange.request);
        if (changesUser(exchange.request) || (refusal && !isDone && exchange.response?.status !== 304)) continue;
        yield exchange;
        break;
      }
    }
  }
}

/**
 * A user who has browsed nothing is tried on a page of another's, such as the one that says who is signed in, or
 * else on any read that a tool has sent with their credentials.
 */
export async function probeFor(workspace: Workspace, roster: Roster, name: string): Promise<Ask | undefined> {
  const origins = workspace.identities.find(name)?.sites.map(({ origin }) => origin);
  for (const source of name === NOBODY ? [] : [name, ...workspace.identities.all().map((other) => other.name)]) {
    const { pages, persona } = await roster.party(source);
    const reachable = pages.filter(({ request }) => origins?.includes(new URL(request.url).origin) ?? source === name);
    const probe = chooseProbe(reachable, persona.names, source === name);
    if (probe) return { originalId: probe.id, identity: name };
  }
  const probe = name === NOBODY ? undefined : chooseProbe(await roster.sentBy(name), [], true);
  return probe && { originalId: probe.id, identity: name };
}

/** A tool may have asked for another user's object. Then that user is the owner, and the sender is among those tried. */
async function ownerOf(sample: Exchange, roster: Roster, users: readonly Party[]): Promise<string> {
  const { request } = sample;
  const sender = roster.ownerOf(sample);
  if (isBrowsed(sample) || isWrite(request) || referencesIn(request, []).length === 0) return sender;
  if (isLedTo(request, (await roster.party(sender)).pages)) return sender;
  const [only, other] = users.filter(({ name, pages }) => name !== NOBODY && isLedTo(request, pages));
  return only && !other ? only.name : sender;
}

function distinct(asks: readonly Ask[]): Ask[] {
  return [...new Map(asks.map((ask) => [keyOfAsk(ask), ask])).values()];
}

export async function planTrial(
  workspace: Workspace,
  roster: Roster,
  samples: AsyncIterable<Exchange> | Iterable<Exchange>,
  { names, expect = [], signal }: { names: readonly string[]; expect?: readonly string[]; signal: AbortSignal },
): Promise<TrialPlan> {
  const identities = [...new Set(names.map((name) => workspace.identities.canonical(name)))]
    .filter((name) => name !== NOBODY)
    .concat(NOBODY);
  const askers = await Promise.all(identities.map((name) => roster.party(name)));
  for (const line of expect) parseExpectation(line, askers);

  const rows: TrialRow[] = [];
  const pace = new Pace(signal);
  for await (const sample of samples) {
    if (changesUser(sample.request))
      throw new Error(`#${sample.id} signs in or out, which would end or replace the session of each identity.`);
    const owner = await ownerOf(sample, roster, askers);
    const listing = owner === NOBODY ? undefined : chooseListing(sample, await roster.party(owner));
    if (rows.push({ sampleId: sample.id, owner, writes: isWrite(sample.request), listingId: listing?.id }) > MOST_ROWS)
      throw new Error(`A matrix holds at most ${MOST_ROWS} endpoints. Narrow the query.`);
    if (pace.due) await pace.pause();
  }

  const users = [...new Set([...identities, ...rows.map(({ owner }) => owner)])];
  const probes = (await Promise.all(users.map((name) => probeFor(workspace, roster, name)))).flatMap(
    (ask) => ask ?? [],
  );
  const listings = rows.flatMap(({ listingId: originalId, owner }) =>
    originalId === undefined
      ? []
      : identities.filter((name) => name !== owner).map((identity) => ({ originalId, identity })),
  );
  const asks = (writes: boolean): Ask[] =>
    rows.filter((row) => row.writes === writes).flatMap((row) => asksOfRow(row, identities));
  const reads = distinct([
    ...probes,
    ...probes.map((ask) => ({ ...ask, identity: NOBODY })),
    ...listings,
    ...asks(false),
  ]);
  // A session can end during a long run, or by a write, so it is probed again.
  const again = rows.length > 1 ? [probes] : [];
  const stages = [reads, ...asks(true).map((ask) => [ask]), ...again];
  return { id: crypto.randomUUID(), identities, rows, probes, expect: [...expect], stages };
}
