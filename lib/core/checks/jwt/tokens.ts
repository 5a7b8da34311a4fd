import type { Highlight } from '../../findings/finding.ts';
import { isRecord, parseJson } from '../../select/json.ts';
import { decodeJwt } from '../../tokens/jwt.ts';
import type { Check } from '../check.ts';
import type { Content } from '../reading/content.ts';
import type { View } from '../reading/view.ts';

const MAX_TOKEN_LENGTH = 16_384;
const MOST_TOKENS = 10;
const TOKEN_FIELD =
  /"((?:(?:access|auth|id|refresh|session|bearer)_?)?token|jwt)"\s{0,9}:\s{0,9}"(eyJ[\w.-]{20,8000})"/gi;
/** A response that hands out a token is short. A long one is a listing or a document that quotes some. */
const MAX_ISSUING_BYTES = 32 * 1024;

interface Token {
  /** Of the cookie, header or field that carries it. */
  name: string;
  header: Record<string, unknown>;
  claims: Record<string, unknown>;
}

interface Carried {
  name: string;
  value: string;
  part: Highlight['part'];
}

function inJson({ text }: Content): Carried[] {
  if (!text.includes('"eyJ') || /"(?:openapi|swagger|examples?)"/.test(text)) return [];
  return Array.from(text.matchAll(TOKEN_FIELD), ([, name = '', value = '']) => ({
    name,
    value,
    part: 'response.body',
  }));
}

function issued(view: View): Carried[] {
  const mayIssue = view.kind === 'json' && view.response.body.bytes.length <= MAX_ISSUING_BYTES && !view.isHostedFile;
  return [
    ...view.sessionCookies.map(({ name, value }): Carried => ({ name, value, part: 'response.headers' })),
    ...(mayIssue ? view.content.once(inJson) : []),
  ];
}

/** Only what the application itself sent and accepted: a tester's forgery says nothing of the tokens that it issues. */
function inUse(view: View): Carried[] {
  if (!view.isOrganic || !view.succeeded) return [];
  const bearer = { name: 'Authorization', value: view.requestHeader('authorization')?.replace(/^\w+ /, '') ?? '' };
  return [bearer, ...view.sentSessionCookies].map(({ name, value }) => ({ name, value, part: 'request.headers' }));
}

function isJwt({ value }: Carried): boolean {
  return value.startsWith('eyJ') && value.length <= MAX_TOKEN_LENGTH;
}

function tokensOf(view: View): (Token & Carried)[] {
  const handedOut = issued(view).filter(isJwt).slice(0, MOST_TOKENS);
  const carried = [...handedOut.filter(({ value }) => !view.echoes(value)), ...inUse(view).filter(isJwt)];
  return carried.slice(0, MOST_TOKENS).flatMap((token) => {
    const parts = decodeJwt(token.value);
    if (parts?.claims === undefined) return [];
    const [header, claims] = [parseJson(parts.header), parseJson(parts.claims)];
    // Some back ends publish one anonymous token as the key of their public API.
    return isRecord(header) && isRecord(claims) && claims.role !== 'anon' ? [{ ...token, header, claims }] : [];
  });
}

/** The logic of a check that judges each token by itself. */
export function tokensWhere(
  isFlawed: (token: Token, view: View) => boolean,
): Pick<Check, 'applies' | 'find' | 'doubt'> {
  return {
    applies: (view) => view.once(tokensOf).length > 0,
    find: (view) =>
      view
        .once(tokensOf)
        .filter((token) => isFlawed(token, view))
        .map(({ part, value }) => ({ highlights: [{ part, text: value }] })),
    doubt: (_, fresh) =>
      fresh.once(tokensOf).length > 0
        ? undefined
        : 'No token was issued. Sign in afresh while recording to see what tokens are like now.',
  };
}
