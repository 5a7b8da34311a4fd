import { isRecord, parseJson } from '../select/json.ts';

const COMPACT = /(?:^|[\s"'=]|%20)(e[wy][\w-]+)={0,2}\.([\w-]*)={0,2}\.([\w-]*)={0,2}((?:\.[\w-]*){2})?/;

/** Everything of a JWT but its signature. */
export interface JwtParts {
  header: string;
  /** `undefined` when they are encrypted. */
  claims: string | undefined;
  signed: boolean;
}

function decodeObject(part: string): string | undefined {
  try {
    const text = new TextDecoder().decode(Uint8Array.fromBase64(part, { alphabet: 'base64url' }));
    return isRecord(parseJson(text)) ? text : undefined;
  } catch {
    return undefined;
  }
}

/** Strict, since it is given secrets: any other value with dots in it must not be decoded. */
export function decodeJwt(token: string): JwtParts | undefined {
  const [, first = '', second = '', signature, encrypted] = COMPACT.exec(token) ?? [];
  const header = decodeObject(first);
  if (!header?.includes('"alg"')) return undefined;
  if (encrypted !== undefined) return { header, claims: undefined, signed: true };
  const claims = decodeObject(second);
  return claims === undefined ? undefined : { header, claims, signed: signature !== '' };
}
