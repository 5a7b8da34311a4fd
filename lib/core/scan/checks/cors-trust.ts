import { mark } from '../../checks/check.ts';
import { sessionValues } from '../../identities/places.ts';
import { type Answer, headerOf, typeOf } from '../answer.ts';
import type { CheckText, Flaw } from '../probe.ts';
import { firstOf, twice } from '../repeat.ts';
import type { Sender } from '../sender.ts';

export const corsTrust: CheckText = {
  id: 'cors-trust',
  title: 'CORS trusts a foreign origin with credentials',
  severity: 'high',
  cwe: 942,
  impact: 'Made-up Origin headers, on reads.',
  description:
    "The server lets a site that it has no reason to trust read this response with the user's credentials. Any page that a signed-in user visits can do so, wherever the browser sends the session cookie across sites.",
  remedy: 'Compare the Origin header with a fixed list of whole origins, and allow credentials only for those.',
  supersedes: ['cors-any-origin', 'cors-null-origin'],
};

const ANY = 'any origin';

const ORIGINS: Record<string, (word: string, own: URL) => string> = {
  [ANY]: (word) => `https://${word}.invalid`,
  'the null origin': () => 'null',
  'one that only starts like its own': (word, own) => `${own.protocol}//${own.hostname}.${word}.invalid`,
  'one that only ends like its own': (word, own) => `${own.protocol}//${word}${own.host}`,
};

function trusts(answer: Answer, origin: string): boolean {
  const isAllowed = headerOf(answer, 'access-control-allow-origin') === origin;
  return isAllowed && headerOf(answer, 'access-control-allow-credentials') === 'true' && answer.status < 300;
}

/** `foreign` is the answer that the route has already given to a made-up origin. */
export async function findCorsTrust(sender: Sender, foreign: Answer, origin: string): Promise<Flaw | undefined> {
  const { target, recorded, probe } = sender;
  const { request } = foreign.exchange;
  const isSignedIn = sessionValues(request).length > 0;
  const speaksCors = [foreign, recorded].some(
    (answer) => headerOf(answer, 'access-control-allow-credentials') ?? /origin/i.test(headerOf(answer, 'vary') ?? ''),
  );
  // Some servers say nothing at all to an origin that they do not trust.
  const isPrivateData = isSignedIn && typeOf(foreign).includes('json') && foreign.status < 300;
  const isOpenToAll = headerOf(foreign, 'access-control-allow-origin') === '*';
  const worthTrying = (kind: string): boolean =>
    kind === ANY ? trusts(foreign, origin) : !isOpenToAll && (speaksCors || isPrivateData);

  const kinds = Object.entries(ORIGINS).filter(([kind]) => worthTrying(kind));
  return firstOf(kinds, ([kind, write]) =>
    twice(async (): Promise<Flaw | undefined> => {
      const sent = write(probe.markers.word(), new URL(request.url));
      const proof = await sender.send({ setHeaders: [['Origin', sent]] });
      if (!trusts(proof, sent)) return undefined;
      return {
        check: corsTrust,
        target,
        kind,
        proof,
        control: recorded,
        seen: 'The response allows the origin that the request claimed, with credentials.',
        highlights: mark('response.headers', sent),
        ...(!isSignedIn && { severity: 'low' }),
      };
    }),
  );
}
