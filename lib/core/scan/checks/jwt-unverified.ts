import { refusalIn } from '../../access/refusal.ts';
import { bodyText } from '../../body-text.ts';
import { mark } from '../../checks/check.ts';
import type { HttpRequest } from '../../exchange.ts';
import { insertionPoints } from '../../insertion/points.ts';
import { isRecord, parseJson } from '../../select/json.ts';
import { splitUrl, templateSegments } from '../../site-map/template.ts';
import { decodeJwt } from '../../tokens/jwt.ts';
import { type Answer, headerOf, isPage } from '../answer.ts';
import type { Baseline } from '../likeness.ts';
import type { CheckText, Flaw } from '../probe.ts';
import { firstOf, twice } from '../repeat.ts';
import type { Sender } from '../sender.ts';

export const jwtUnverified: CheckText = {
  id: 'jwt-unverified',
  title: 'JSON Web Token is not verified',
  severity: 'critical',
  cwe: 347,
  impact: "The user's own token, with one made-up claim more and a wrong signature or none.",
  description:
    'The server believes a token that it has not signed. Anyone can write a token that names any user or role.',
  remedy: 'Verify the signature of every token, with one fixed algorithm and key, before reading any of its claims.',
};

const MOST_TOKENS = 3;
const WHOLE_TOKEN = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;

const encode = (bytes: Uint8Array): string => bytes.toBase64({ alphabet: 'base64url', omitPadding: true });
const encodeJson = (value: object): string => encode(new TextEncoder().encode(JSON.stringify(value)));

const isRefused = ({ exchange }: Answer): boolean => (refusalIn(exchange)?.kind ?? 'redirect') !== 'redirect';

function isRoutedAlike(one: Answer, other: Answer): boolean {
  const [ours, theirs] = [one, other].map((answer) =>
    templateSegments(splitUrl(headerOf(answer, 'location') ?? '').path),
  );
  return one.status === other.status && ours?.join() === theirs?.join();
}

interface Held {
  token: string;
  /** Every point that holds it. */
  points: string[];
}

function tokensIn(request: HttpRequest, forPage: boolean): Held[] {
  const points = insertionPoints({ ...request, text: () => bodyText(request) });
  const tokens = points.filter(({ kind, value }) => WHOLE_TOKEN.test(value) && !(forPage && kind === 'header'));
  const byToken = Map.groupBy(tokens, ({ value }) => value);
  return Array.from(byToken, ([token, own]) => ({ token, points: own.map(({ id }) => id) })).slice(0, MOST_TOKENS);
}

async function forge(sender: Sender, held: Held, { answer: baseline, alike }: Baseline): Promise<Flaw | undefined> {
  const { target, probe } = sender;
  const parts = decodeJwt(held.token);
  const [header, claims] = [parseJson(parts?.header ?? ''), parseJson(parts?.claims ?? '')];
  if (!isRecord(header) || !isRecord(claims) || isRefused(baseline)) return undefined;

  // Of the real signature, a forgery has only the length.
  const { length } = held.token.slice(held.token.lastIndexOf('.') + 1);
  const signature = (): string => probe.markers.word().padEnd(length, 'A');
  const body = (): string => encodeJson({ ...claims, [probe.markers.word()]: 1 });
  const forgeries: Record<string, () => string> = {
    ...(length > 0 && { 'a wrong signature passes': () => `${encodeJson(header)}.${body()}.${signature()}` }),
    'the algorithm none passes': () => `${encodeJson({ ...header, alg: 'none' })}.${body()}.`,
  };
  const send = (value: string): Promise<Answer> =>
    sender.send({ insertions: held.points.map((point) => ({ point, value })) }, { forged: true });
  const isServed = (answer: Answer): boolean =>
    !isRefused(answer) && (target.writes ? isRoutedAlike(answer, baseline) : alike(answer, baseline));

  // Most routes need no token, and this one request clears those.
  if (isServed(await send(probe.markers.word()))) return undefined;
  return firstOf(Object.entries(forgeries), async ([kind, write]): Promise<Flaw | undefined> => {
    const proof = await twice(() => send(write()).then((answer) => (isServed(answer) ? answer : undefined)));
    const control = proof && (await send(probe.markers.word()));
    if (!proof || !control || isServed(control) || control.status === 0 || control.status > 500) return undefined;
    const seen = 'A forged token gets what the true one gets. The control, whose token is nonsense, does not.';
    return {
      check: jwtUnverified,
      target,
      kind,
      proof,
      control,
      seen,
      highlights: mark('request.headers', proof.sent.trim().split(' ')[0]),
    };
  });
}

/** `fresh` is an answer to the user's tokens as they are now. */
export function findUnverifiedJwt(sender: Sender, fresh: Answer, baseline: Baseline): Promise<Flaw | undefined> {
  // An identity's bearer token goes to every route, but a browser sends none when it opens a page.
  const forPage = isPage(fresh) && sender.recorded.exchange.resourceType === 'document';
  return firstOf(tokensIn(fresh.exchange.request, forPage), (held) => forge(sender, held, baseline));
}
