import { z } from 'zod';
import { type Answer, isInHeaders, isPage, isRedirect, pageOf } from './answer.ts';
import { headerInjection } from './checks/header-injection.ts';
import { ADDRESS_CHECKS, INTERPRETER_CHECKS } from './checks/index.ts';
import { reflectedXss } from './checks/reflected-xss.ts';
import { runStored, showsUnsafely, storedXss } from './checks/stored-xss.ts';
import { templateInjection } from './checks/template-injection.ts';
import type { CheckText, Probe, Proof } from './probe.ts';
import type { ActiveCheckId } from './stored.ts';
import { type PointCheck, Subject } from './subject.ts';
import { baselineOf, senderFor, type Surveyed } from './survey.ts';
import type { Point } from './target.ts';

/** What the search for stored input needs to know of a point. */
export const probed = z.object({
  marker: z.string(),
  specials: z.string(),
  /** Its canary was answered as the true value is. */
  taken: z.boolean(),
  /** Script has been run through it already. */
  scripted: z.boolean(),
});
export type Probed = z.infer<typeof probed>;

/** Checks that need only an echo, which the page for an unknown address may give too. */
const OF_ECHOES = new Set([reflectedXss, templateInjection, headerInjection]);

/** Whether a path's canary met no route at all. One that looked for the thing and found none answers in its own words. */
async function metNoRoute({ sender, point, canary, alike, markers }: Subject): Promise<boolean> {
  if (isRedirect(canary.answer)) return true;
  const parent = `path:${Number(point.id.slice('path:'.length)) - 1}`;
  const nowhere = await sender.send({ insertions: [{ point: parent, value: markers.word() }] });
  return alike(canary.answer, { ...nowhere, sent: `${nowhere.sent} ${sender.target.route}` });
}

async function checksWorthRunning(subject: Subject): Promise<(check: PointCheck) => boolean> {
  const { point, changed, broke, echoed, canary } = subject;
  if (point.role === 'input' || broke) return () => true;
  if (changed && !(point.role === 'doubtful' && (await metNoRoute(subject)))) return () => true;
  return (check) => (echoed || isInHeaders(canary.answer, canary.marker)) && OF_ECHOES.has(check);
}

/** A write's answer may show its value because it has been stored. Then a plain load of that page shows it too. */
async function findStoredAtOnce(subject: Subject): Promise<Proof | undefined> {
  const { sender, point, accepted } = subject;
  const planted = { base: point.value, marker: accepted.marker, specials: accepted.specials };
  const addressAfter = (answer: Answer): string | undefined => answer.landing?.exchange.request.url ?? sender.referrer;
  const address = addressAfter(accepted.answer);
  const shown = pageOf(accepted.answer);
  if (!subject.writes || !address || address.includes(planted.marker)) return undefined;
  if (!isPage(shown) || !showsUnsafely(shown, planted)) return undefined;
  const showing = await sender.load(address);
  return runStored(sender, point, { showing, planted }, (stored) => sender.load(addressAfter(stored) ?? address));
}

export async function auditPoint(
  probe: Probe,
  { target, survey, point }: Surveyed & { point: Point },
  checks: readonly ActiveCheckId[],
): Promise<Probed> {
  const sender = await senderFor(probe, { target, survey });
  const subject = await Subject.probe(sender, point, await baselineOf(probe, survey));
  const isWorthRunning = await checksWorthRunning(subject);
  const reported = async (check: CheckText, proof: Proof | undefined): Promise<boolean> => {
    if (proof) await probe.report({ ...proof, check, target, point });
    return proof !== undefined;
  };
  const finds = async (check: PointCheck): Promise<boolean> =>
    checks.includes(check.id) && isWorthRunning(check) && reported(check, await check.find(subject));

  const isStored = checks.includes(storedXss.id) && (await reported(storedXss, await findStoredAtOnce(subject)));
  const scripted = isStored || (await finds(reflectedXss));
  for (const check of INTERPRETER_CHECKS) if (await finds(check)) break;
  for (const check of ADDRESS_CHECKS) await finds(check);

  const { marker, specials, answer } = subject.accepted;
  return { marker, specials, taken: answer.status === subject.baseline.status, scripted };
}
