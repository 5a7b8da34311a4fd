import { decodeLayer } from '../../secrets/escapes.ts';
import { type Answer, isPage, typeOf } from '../answer.ts';
import type { CheckText, Proof } from '../probe.ts';
import { firstOf, twice } from '../repeat.ts';
import { breakoutsIn, markerCode, type Planted, withImage } from '../script/breakouts.ts';
import { proofOfScript, runMarker } from '../script/run-marker.ts';
import type { Sender } from '../sender.ts';
import { editsFor } from '../subject.ts';
import type { Point } from '../target.ts';
import { SCRIPT_REMEDY } from './reflected-xss.ts';

export const storedXss: CheckText = {
  id: 'stored-xss',
  title: 'Stored cross-site scripting',
  severity: 'high',
  cwe: 79,
  impact: 'As reflected-xss, but what a write stores stays in the application until someone removes it.',
  description:
    'The application keeps the value, and later puts it into a page as markup or code. An attacker runs script as every user who opens that page.',
  remedy: SCRIPT_REMEDY,
  supersedes: ['reflected-input'],
};

/** Whether a page shows a canary in a way that is worth a marker. Data does if it keeps a tag for a script to insert. */
export function showsUnsafely(page: Answer, planted: Planted): boolean {
  if (isPage(page)) return breakoutsIn(page.text, planted).length > 0;
  const at = typeOf(page).includes('json') ? page.text.indexOf(planted.marker) : -1;
  return at >= 0 && decodeLayer(page.text.slice(at, at + 80).replaceAll('&', '')).includes('5<6');
}

/** `showing` is the page that showed the canary, and `reload` fetches it after a new value has been stored. */
export function runStored(
  sender: Sender,
  point: Point,
  { showing, planted }: { showing: Answer; planted: Planted },
  reload: (stored: Answer) => Promise<Answer>,
): Promise<Proof | undefined> {
  const breakouts = breakoutsIn(showing.text, planted);
  return runMarker(sender, breakouts, { base: point.value, control: showing }, async (value) => {
    const stored = await sender.send(editsFor([[point, { value }]]));
    return { page: await reload(stored), planted: stored };
  });
}

/** For a value that comes back as data. `urls` are the routes of `page` that may draw it. */
export async function runStoredInApp(
  sender: Sender,
  point: Point,
  { showing, page, urls }: { showing: Answer; page: Answer; urls: readonly string[] },
): Promise<Proof | undefined> {
  const { probe, target } = sender;
  const number = probe.markers.number(8);
  const proof = await sender.send(editsFor([[point, { value: point.value + withImage(markerCode(number)) }]]));
  const ran = await firstOf(urls, (url) =>
    twice(async () => proofOfScript(await probe.visit(target, { page, url, number, fresh: true }), number)),
  );
  return ran && { ...ran, proof, control: showing };
}
