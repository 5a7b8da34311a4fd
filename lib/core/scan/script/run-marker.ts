import { mark } from '../../checks/check.ts';
import { type Answer, isPage } from '../answer.ts';
import type { Proof, Sighting } from '../probe.ts';
import { firstOf, twice } from '../repeat.ts';
import type { Sender } from '../sender.ts';
import { type Breakout, markerCode } from './breakouts.ts';

const RAN = 'A harmless marker in the value ran as script in a browser: it counted its number in the console.';
const HELD =
  "A harmless marker in the value became script. The page's Content-Security-Policy stopped it, and it ran once that was taken away.";
const APART: Pick<Proof, 'seen' | 'severity'> = {
  seen: "The value chose the page that is embedded, and a harmless marker ran as script there. That frame has an origin of its own: it can show anything inside this page, but cannot read the site's data.",
  severity: 'medium',
};

interface Delivery {
  /** Where the value is shown. */
  page: Answer;
  planted?: Answer;
}

export function proofOfScript(
  { script }: Sighting,
  number: number,
): Pick<Proof, 'seen' | 'highlights' | 'severity' | 'confidence'> | undefined {
  if (script === 'none') return undefined;
  const highlights = mark('response.body', markerCode(number));
  return script === 'ran'
    ? { seen: RAN, highlights }
    : { seen: HELD, highlights, severity: 'medium', confidence: 'tentative' };
}

/** Delivers each breakout in turn, until a marker runs in the page that shows it, and then a second one too. */
export function runMarker(
  { probe, target }: Sender,
  breakouts: readonly Breakout[],
  { base, control }: { base: string; control: Answer },
  deliver: (value: string) => Promise<Delivery>,
): Promise<Proof | undefined> {
  return firstOf(breakouts, (breakout) =>
    twice(async (): Promise<Proof | undefined> => {
      const number = probe.markers.number(8);
      const { page, planted } = await deliver((breakout.whole ? '' : base) + breakout.write(markerCode(number)));
      if (!isPage(page) || !page.text.includes(String(number))) return undefined;
      const ran = proofOfScript(await probe.visit(target, { page, number }), number);
      const highlights = mark(
        'response.body',
        page.text.includes(markerCode(number)) ? markerCode(number) : String(number),
      );
      return (
        ran && { ...ran, ...(breakout.apart && ran.seen === RAN && APART), highlights, proof: page, control, planted }
      );
    }),
  );
}
