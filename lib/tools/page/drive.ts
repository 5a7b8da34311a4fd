import { CONTENT_TOKENS, counted, countTokens, fitLines, shorten } from '../../core/describe/budget.ts';
import { Denied } from '../../core/errors.ts';
import { withoutFragment } from '../../core/exchange.ts';
import type { Handler, Planner, Planning } from '../handler.ts';
import type { Visit } from './needs.ts';
import { eventLine, headline } from './read.ts';

const NAVIGATION_REQUESTS = 100;
const ACTION_REQUESTS = 50;
const PART_TOKENS = 300;
const TELLING_TYPES = new Set(['document', 'xhr', 'fetch', 'ping', 'eventsource']);
const NOTABLE = ['dialog', 'popup', 'blocked', 'error'];
const NEEDS_THE_TOP =
  "This page tries to leave the frame that keeps it apart from the tester's session, so it may not work here. " +
  "Use the tester's tab (ask_user_to_act), or replay_request.";

function some(lines: readonly string[], where: string): string[] {
  const kept = fitLines(lines, PART_TOKENS);
  return kept.length < lines.length ? [...kept, `[${lines.length - kept.length} more: ${where}]`] : kept;
}

function describeVisit({ sent, failure, settled, events, snapshot }: Visit): string {
  const requests = sent
    .filter(({ resourceType }) => TELLING_TYPES.has(resourceType))
    .map(({ id, method, url, status }) => `#${id} ${method} ${shorten(url, 150)} ${status ?? 'failed'}`);
  const notable = NOTABLE.flatMap((wanted) => events.filter(({ kind }) => kind === wanted).map(eventLine));
  const head = [
    `Sent ${counted(sent.length, 'request')}.${settled ? '' : ' The page was still busy.'}${failure ? ` ${failure}` : ''}`,
    ...some(requests, 'search_traffic'),
    ...some([...new Set(notable)], 'read_page_events'),
    ...(events.some(({ text }) => /attempt to (?:initiate navigation|navigate)/i.test(text)) ? [NEEDS_THE_TOP] : []),
    typeof snapshot === 'string' ? snapshot : `Page ${headline(snapshot)}`,
  ].join('\n');
  if (typeof snapshot === 'string') return head;
  const lines = fitLines(snapshot.lines, CONTENT_TOKENS - countTokens(head));
  const left = snapshot.lines.length - lines.length;
  return [head, ...lines, ...(left > 0 ? [`[${left} more: snapshot_page offset=${lines.length}]`] : [])].join('\n');
}

/** As a browser's address bar would spell it. */
function spelled(url: string): string {
  const parsed = URL.parse(url.trim());
  if (!parsed) throw new Error('Write the URL in full, starting with http:// or https://.');
  return parsed.href;
}

function ceiling(given: number | undefined, usual: number, { engagement }: Planning): number {
  return given ?? Math.min(usual, engagement.rules.maxRequests);
}

export const planNavigatePage: Planner<'navigate_page'> = ({ url, identity, max_requests }, planning) => {
  const { pages } = planning;
  const who = pages.identity(identity);
  return {
    summary: `Open ${shorten(pages.maskUrl(spelled(url)), 300)} in the agent's tab${who ? `, as ${who}` : ''}`,
    orders: [{ identity: who, edits: { url: withoutFragment(spelled(url)) } }],
    requests: ceiling(max_requests, NAVIGATION_REQUESTS, planning),
    binding: who,
  };
};

export const navigatePage: Handler<'navigate_page'> = async ({ url, identity }, { agentTab }) =>
  describeVisit(await agentTab.navigate(spelled(url), identity));

export const planInteractWithPage: Planner<'interact_with_page'> = async ({ max_requests, ...action }, planning) => {
  const { summary, host, concerns, print } = await planning.pages.interaction(action);
  const requests = ceiling(max_requests, ACTION_REQUESTS, planning);
  return { summary, hosts: [host], concerns, requests, binding: print };
};

export const interactWithPage: Handler<'interact_with_page'> = async (action, { agentTab }) =>
  describeVisit(await agentTab.interact(action));

export const planAskUserToAct: Planner<'ask_user_to_act'> = ({ url }, { scope }) => {
  const verdict = url === undefined ? undefined : scope.check(url);
  if (verdict?.inScope === false) throw new Denied(`The tester is sent only to in-scope pages. ${verdict.reason}`);
  return { summary: 'Wait for the tester to act' };
};

export const askUserToAct: Handler<'ask_user_to_act'> = async ({ request, url }, { tester }) => {
  const { done, note } = await tester.ask(request, url);
  const next = done
    ? 'The tester has done it. After a sign-in in their tab, call save_identity.'
    : 'The tester declined.';
  return note === '' ? next : `${next} Their note: ${note}`;
};
