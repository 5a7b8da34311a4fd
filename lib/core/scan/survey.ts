import { z } from 'zod';
import { csrfFieldsOf } from '../identities/places.ts';
import { type Answer, hasFailed, isInHeaders, isPage, typeOf } from './answer.ts';
import { findCorsTrust } from './checks/cors-trust.ts';
import { findUnverifiedJwt } from './checks/jwt-unverified.ts';
import { areEqual, type Baseline, baselineFrom, tellingWords } from './likeness.ts';
import { findMarker, fingerprint } from './markers.ts';
import { type Probe, Skipped } from './probe.ts';
import { asksToSignIn, type Renewal, Sender } from './sender.ts';
import type { ActiveCheckId } from './stored.ts';
import { editsFor, SPECIALS } from './subject.ts';
import type { Target } from './target.ts';

/** An answer's exchange, and that of its landing page. */
const answerIds = z.tuple([z.int()], z.int());

/** How a target answers its own request. Every point of it shares this. */
export const survey = z.object({
  baseline: answerIds,
  /** Another answer to the same request, which shows what changes by itself. */
  twin: answerIds,
  renewal: z.enum(['never', 'as needed', 'always']),
  shows: z.enum(['page', 'data', 'other']),
  /** How strongly it responds to each cookie or header, for those that it may respond to. */
  reactions: z.record(z.string(), z.number()),
  /** Routes that change in the same way, such as in their language, have the same one. */
  change: z.string(),
});
export type Survey = z.infer<typeof survey>;

export interface Surveyed {
  target: Target;
  survey: Survey;
}

const REACTION = { changed: 1, echoed: 2, failed: 3 };

function idsOf({ exchange, landing }: Answer): Survey['baseline'] {
  return landing ? [exchange.id, landing.exchange.id] : [exchange.id];
}

export async function senderFor(probe: Probe, { target, survey: { renewal } }: Surveyed): Promise<Sender> {
  return new Sender(probe, target, await probe.recorded(target.id), renewal);
}

export async function baselineOf(probe: Probe, { baseline, twin }: Survey): Promise<Baseline> {
  const recall = async ([id, landingId]: Survey['baseline']): Promise<Answer> => ({
    ...(await probe.recorded(id)),
    landing: landingId === undefined ? undefined : await probe.recorded(landingId),
  });
  return baselineFrom(await recall(baseline), await recall(twin));
}

function tokensIn({ exchange: { request } }: Answer): string {
  return csrfFieldsOf(request)
    .map(({ value }) => value)
    .join();
}

async function sendPlain(sender: Sender): Promise<Answer> {
  const first = await sender.send();
  const answer = hasFailed(first) && !sender.target.writes ? await sender.send() : first;
  if (answer.status === 0) throw new Skipped('the target gave no response');
  if (asksToSignIn(answer) && !asksToSignIn(sender.recorded) && !sender.target.signsIn)
    throw new Skipped('it asks this user to sign in');
  return answer;
}

/** A token that a newly loaded page has left as it was recorded lasts. Any other is tried without that load. */
async function renewalFor(sender: Sender, first: Answer): Promise<Renewal> {
  if (!sender.target.guarded || sender.target.signsIn) return sender.renewal;
  if (tokensIn(first) === tokensIn(sender.recorded)) return 'never';
  sender.renewal = 'never';
  return areEqual(first, await sender.send()) && first.status < 400 ? 'as needed' : 'always';
}

interface Opening extends Pick<Survey, 'reactions'> {
  change?: string;
  baseline: Answer;
  twin: Answer;
  /** One that was sent with the user's credentials as they are now. */
  fresh: Answer;
  foreign?: { answer: Answer; origin: string };
}

/**
 * One request tries a made-up origin and a canary in every cookie and header. On most routes it gets what was recorded,
 * which clears them all and makes the record the baseline.
 */
async function openRead(sender: Sender): Promise<Opening> {
  const { probe, target, recorded } = sender;
  const origin = `https://${probe.markers.host()}`;
  const canaries = target.points
    .filter(({ role }) => role === 'ambient')
    .map((point) => ({ point, marker: probe.markers.word() }));
  const edits = editsFor(canaries.map(({ point, marker }) => [point, { value: point.value + marker + SPECIALS }]));
  const setHeaders = [...(edits.setHeaders ?? []), ['Origin', origin] as const];
  const all = await sender.send({ ...edits, setHeaders });
  const isEchoed = (marker: string): boolean => findMarker(all.text, marker) >= 0 || isInHeaders(all, marker);
  const isQuiet = areEqual(recorded, all) && !canaries.some(({ marker }) => isEchoed(marker));
  if (isQuiet)
    return { baseline: recorded, twin: recorded, fresh: all, reactions: {}, foreign: { answer: all, origin } };

  const baseline = await sendPlain(sender);
  const twin = areEqual(baseline, recorded) ? baseline : await sender.send();
  const hasChanged = !baselineFrom(baseline, twin).alike(baseline, all);
  const reactionTo = (marker: string): number => {
    if (hasFailed(all) && !hasFailed(baseline)) return REACTION.failed;
    return isEchoed(marker) ? REACTION.echoed : hasChanged ? REACTION.changed : 0;
  };
  const reactions = canaries.map(({ point, marker }) => [point.id, reactionTo(marker)] as const);
  const foreign = all.status === baseline.status ? all : await sender.send({ setHeaders: [['Origin', origin]] });
  return {
    baseline,
    twin,
    fresh: baseline,
    change: fingerprint(tellingWords([baseline, twin], [all])),
    reactions: Object.fromEntries(reactions.filter(([, strength]) => strength > 0)),
    foreign: { answer: foreign, origin },
  };
}

async function openGuarded(sender: Sender): Promise<Opening> {
  const baseline = await sendPlain(sender);
  sender.renewal = await renewalFor(sender, baseline);
  return { baseline, twin: baseline, fresh: baseline, reactions: {} };
}

/** Takes a target's baseline, and runs the checks that are of a whole route. */
export async function surveyTarget(probe: Probe, target: Target, checks: readonly ActiveCheckId[]): Promise<Survey> {
  const sender = new Sender(probe, target, await probe.recorded(target.id), target.guarded ? 'always' : 'never');
  const open = target.writes || target.guarded ? openGuarded : openRead;
  const { baseline, twin, fresh, reactions, change = '', foreign } = await open(sender);

  const cors =
    foreign && checks.includes('cors-trust') && (await findCorsTrust(sender, foreign.answer, foreign.origin));
  if (cors) await probe.report(cors);
  const usual = baselineFrom(baseline, twin);
  const jwt = checks.includes('jwt-unverified') && !target.signsIn && (await findUnverifiedJwt(sender, fresh, usual));
  if (jwt) await probe.report(jwt);

  return {
    baseline: idsOf(baseline),
    twin: idsOf(twin),
    renewal: sender.renewal,
    shows: isPage(baseline) ? 'page' : typeOf(baseline).includes('json') ? 'data' : 'other',
    reactions,
    change,
  };
}
