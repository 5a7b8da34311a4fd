import { isPage, pageOf } from '../answer.ts';
import type { Proof } from '../probe.ts';
import { firstOf } from '../repeat.ts';
import { breakoutsIn } from '../script/breakouts.ts';
import { runMarker } from '../script/run-marker.ts';
import type { Canary, PointCheck, Subject } from '../subject.ts';

export const SCRIPT_REMEDY =
  'Encode every value for the place where it is written (HTML text, attribute, URL or script), preferably with a template engine that does so by default.';

async function runIn(subject: Subject, { answer, marker, specials }: Canary): Promise<Proof | undefined> {
  const { sender, point, baseline } = subject;
  if (!isPage(pageOf(answer))) return undefined;
  const breakouts = breakoutsIn(pageOf(answer).text, { base: point.value, marker, specials });
  // The true value is changed as the canary changed it, since only an error page may have shown that.
  const base = point.value + subject.markers.word();
  return runMarker(sender, breakouts, { base, control: baseline }, async (value) => {
    const sent = await subject.send(value);
    return { page: pageOf(sent), planted: sent.landing && sent };
  });
}

export const reflectedXss: PointCheck = {
  id: 'reflected-xss',
  title: 'Reflected cross-site scripting',
  severity: 'high',
  cwe: 79,
  impact: 'Special characters, then a marker that only counts in the console of the fenced tab.',
  description:
    'The value comes back in the page as markup or code. An attacker who gets a user to send such a request runs script as that user on this site.',
  remedy: SCRIPT_REMEDY,
  supersedes: ['reflected-input'],
  async find(subject) {
    const proof = await firstOf(new Set([subject.accepted, subject.canary]), (canary) => runIn(subject, canary));
    // It takes a second flaw to set another user's cookie or header.
    return proof && subject.point.role === 'ambient' ? { ...proof, severity: 'medium' } : proof;
  },
};
