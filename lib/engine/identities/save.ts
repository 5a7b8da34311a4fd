import { EMPTY_BODY } from '../../core/exchange.ts';
import { heldValues, siteFor } from '../../core/identities/jar.ts';
import { parseIdentityName } from '../../core/identities/names.ts';
import { blankPersona, mergePersonas } from '../../core/identities/persona.ts';
import { isSessionCookie, withoutScheme } from '../../core/identities/places.ts';
import type { Session } from '../../core/identities/sessions.ts';
import type { Site } from '../../core/identities/stored.ts';
import { tabCookies, tabStorageText } from '../../platform/tab-credentials.ts';
import type { Saved, SaveSource } from '../../tools/identities/needs.ts';
import { takeStorage } from '../page/take-storage.ts';
import type { Workspace } from '../workspace.ts';
import { Roster } from './roster.ts';
import { requireTab } from './tabs.ts';

const MOST_SESSIONS = 20;

interface Taken {
  sites: Site[];
  session: Session | undefined;
}

async function fromExchange(workspace: Workspace, roster: Roster, id: number): Promise<Taken> {
  const session = roster.sessionOf(await workspace.requireInScope(id));
  return { session, sites: structuredClone(session?.sites ?? []) };
}

async function fromTab(workspace: Workspace, { sessions }: Roster, tabId: number, origin: string): Promise<Taken> {
  const { url } = await requireTab(workspace, tabId);
  if (new URL(url).origin !== origin) throw new Error('The tab has gone to another site meanwhile. Save it again.');
  const [cookies, stored] = await Promise.all([tabCookies(tabId, [url, origin]), tabStorageText(tabId)]);
  const tokensOf = ({ sites }: Session): string[] =>
    sites.flatMap((site) => heldValues({ ...site, cookies: [] })).map(({ value }) => withoutScheme(value));
  const newestFirst = sessions.all.toSorted((a, b) => (b.ids.at(-1) ?? 0) - (a.ids.at(-1) ?? 0));
  const latestHere = newestFirst.find(({ sites }) => sites.some((site) => site.origin === origin));
  const session =
    newestFirst.find((each) => tokensOf(each).some((token) => token.length >= 8 && stored.includes(token))) ??
    sessions.holding(cookies.filter(isSessionCookie)) ??
    // A page may keep its token in memory, where only its requests show it.
    (latestHere && !latestHere.signedOut && tokensOf(latestHere).length > 0 ? latestHere : undefined);

  const sites = structuredClone(session?.sites ?? []);
  const site = siteFor(sites, url);
  const elsewhere = site.cookies.filter(({ name, path }) => path !== '/' && !cookies.some((own) => own.name === name));
  site.cookies = [...elsewhere, ...cookies];
  return { session, sites };
}

/** A cookie that came from the browser's jar may be in no exchange yet, and must be masked from now on. */
async function teachVault({ secrets }: Workspace, sites: readonly Site[]): Promise<void> {
  for (const { origin, cookies } of sites) {
    const headers = cookies.map(({ name, value }) => ['Cookie', `${name}=${value}`] as const);
    const request = { method: 'GET', url: origin, headers, body: EMPTY_BODY };
    secrets.vault.learn({ startedAt: Date.now(), durationMs: 0, source: 'browser', resourceType: 'other', request });
  }
  await secrets.save();
}

export async function saveIdentity(
  workspace: Workspace,
  given: { name: string; role?: string },
  source: SaveSource,
  signal: AbortSignal,
): Promise<Saved> {
  const { identities, scope, traffic } = workspace;
  const roster = await Roster.load(workspace, signal);
  const { session, sites: all } =
    'exchangeId' in source
      ? await fromExchange(workspace, roster, source.exchangeId)
      : await fromTab(workspace, roster, source.tabId, source.origin);
  const visited = (session?.ids ?? []).map((id) => traffic.summary(id)?.url ?? '').filter((url) => scope.includes(url));
  const origins = new Set([...visited.map((url) => new URL(url).origin), 'origin' in source && source.origin]);
  const sites = all.filter(({ origin }) => origins.has(origin));
  if (!sites.some((site) => site.cookies.length + heldValues(site).length > 0)) {
    const where = 'exchangeId' in source ? `#${source.exchangeId} carries` : 'That tab has';
    throw new Error(`${where} no cookie or token. Sign in first, or give an exchange that a signed-in user made.`);
  }
  await takeStorage(workspace, sites, 'tabId' in source ? source.tabId : undefined);
  await teachVault(workspace, sites);

  const old = identities.find(given.name);
  const persona = session?.persona ?? blankPersona();
  const isOtherUser =
    !old || (old.persona.names.length > 0 && !old.persona.names.some((n) => persona.names.includes(n)));
  const earlier = isOtherUser && persona.names.length > 0 ? undefined : old;
  const name = old?.name ?? parseIdentityName(given.name);
  const holder = roster.ownerOfId(session?.ids[0] ?? 0) ?? '';
  await identities.save({
    name,
    role: given.role?.trim() || earlier?.role,
    savedAt: Date.now(),
    sites,
    persona: mergePersonas(persona, earlier?.persona ?? blankPersona()),
    exchangeIds: [...new Set([...(earlier?.exchangeIds ?? []), ...(session?.ids.slice(0, 1) ?? [])])].slice(
      -MOST_SESSIONS,
    ),
  });
  return {
    name,
    replaced: old !== undefined,
    signedOut: session !== undefined && (session.signedOut || session.anonymous),
    sameAs: holder === name ? undefined : identities.find(holder)?.name,
  };
}
