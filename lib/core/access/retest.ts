import { bodyText } from '../body-text.ts';
import { type Exchange, headerText, headerValue } from '../exchange.ts';
import type { Highlight, Retest } from '../findings/finding.ts';
import { fieldsOf, isCsrfName } from '../identities/places.ts';
import { isVolatile } from '../compare/volatile.ts';
import { contentOf, likeness } from './content.ts';
import { shapeOf } from './reference.ts';
import { refusalIn } from './refusal.ts';
import type { Health } from './trial.ts';

export interface Outcome extends Pick<Retest, 'verdict' | 'reason'> {
  highlights: Highlight[];
}

export interface Replay {
  original: Exchange;
  fresh: Exchange;
  /** As it was recorded, and as it is answered now. */
  control?: { original: Exchange; fresh: Exchange };
  /** Of the user who sent the proof. Absent when that was nobody. */
  health?: Health;
}

export const outcome = (verdict: Retest['verdict'], reason: string, highlights: Highlight[] = []): Outcome => ({
  verdict,
  reason,
  highlights,
});

/** Why the flaw's absence from the new answer would prove nothing. */
export function doubtAbout({ original, fresh, control, health }: Replay): string | undefined {
  const [before, now] = [refusalIn(original), refusalIn(fresh)];
  const status = fresh.response?.status;
  if (status === undefined || status >= 500 || [408, 429].includes(status)) return `The proof got ${now?.words}.`;
  if (health === 'signed out' || (health === 'unknown' && now?.kind === 'sign-in' && before?.kind !== 'sign-in'))
    return 'The session that it was sent with has ended. Sign in again, and save the identity again if there is one.';
  const controlRefusal = control && !refusalIn(control.original) ? refusalIn(control.fresh) : undefined;
  if (controlRefusal) return `The control, which worked before, got ${controlRefusal.words} too.`;
  if (health === 'unknown' && now && !before && !control)
    return `The proof got ${now.words}, and nothing shows that its session still works.`;
  const routeLives = control !== undefined && shapeOf(control.original.request.url) === shapeOf(original.request.url);
  if ([404, 405, 410].includes(status) && status !== original.response?.status && !routeLives)
    return `The proof got a ${status}, and no control shows that the route still exists. It may have moved.`;
  return undefined;
}

function shows({ response }: Exchange, { part, text }: Highlight): boolean {
  if (!response) return false;
  if (part === 'response.body') return bodyText(response)?.includes(text) ?? false;
  const lines = headerText(response.headers);
  return part === 'response.headers' && lines.toLowerCase().includes(text.toLowerCase());
}

/** The sent values that come back as they were, and the headers: a flaw can live there while the text stays alike. */
function manner({ request, response }: Exchange): string {
  const body = (response && bodyText(response)) ?? '';
  const sent = fieldsOf(request).filter(({ name, value }) => value.length >= 3 && !isCsrfName(name));
  const names = (response?.headers ?? [])
    .map(([name]) => name.toLowerCase())
    .filter(
      (name) => !isVolatile(name, true) && !/^(?:connection|keep-alive|transfer-encoding|set-cookie)$/.test(name),
    );
  const location = response && headerValue(response.headers, 'location');
  const echoes = sent.map(({ value }) => body.split(value).length);
  return JSON.stringify([response?.status, location, echoes, [...new Set(names)].toSorted()]);
}

/** For a finding that a person or the agent wrote: by its highlights, or else by likeness to its proof. */
export function judgeWritten(replay: Replay, highlights: readonly Highlight[]): Outcome {
  const { original, fresh } = replay;
  const telling = highlights.filter((highlight) => shows(original, highlight));
  const found = telling.filter((highlight) => shows(fresh, highlight));
  const [before, now] = [refusalIn(original), refusalIn(fresh)];
  const share =
    original.response && fresh.response ? likeness(contentOf(original.response), contentOf(fresh.response)) : 0;
  const isAlike = share >= 0.9 && before?.kind === now?.kind && manner(original) === manner(fresh);
  if (telling.length > 0 && found.length === telling.length) {
    return now && !before
      ? outcome('inconclusive', `The highlighted text is there, but in ${now.words}.`, found)
      : outcome('still present', 'The new answer holds all of the highlighted text.', found);
  }
  if (telling.length === 0 && isAlike) return outcome('still present', 'The new answer is like that of the proof.');

  const doubt = doubtAbout(replay);
  if (doubt !== undefined) return outcome('inconclusive', doubt);
  if (found.length > 0)
    return outcome('inconclusive', `The new answer holds ${found.length} of the ${telling.length} highlights.`, found);
  if (telling.length > 0) {
    return isAlike
      ? outcome('inconclusive', 'The highlighted text is gone, but it may only have changed: the rest is as it was.')
      : outcome('fixed', 'The highlighted text is gone from the answer.');
  }
  if (now && now.kind !== before?.kind) return outcome('fixed', `The proof now gets ${now.words}.`);
  return outcome('inconclusive', 'The answer has changed, and no highlight says what to look for. Compare the two.');
}
