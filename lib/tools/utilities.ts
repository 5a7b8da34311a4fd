import { hmac } from '@noble/hashes/hmac.js';
import { md5, sha1 } from '@noble/hashes/legacy.js';
import { sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import { fromByteString, isUtf8, textBody, toByteString } from '../core/body-text.ts';
import { runCodecs } from '../core/codecs.ts';
import { fit, RESULT_TOKENS } from '../core/describe/budget.ts';
import type { Bytes } from '../core/exchange.ts';
import type { Handler } from './handler.ts';

const HASHES = { md5, sha1, sha256, sha384, sha512 };

const HANDLE_NOTE = '\n[A handle was taken as its own letters. The value behind it is never used here.]';
const noteFor = (...inputs: (string | undefined)[]): string =>
  inputs.some((input) => input?.includes('{{secret:')) ? HANDLE_NOTE : '';

export const encodeDecode: Handler<'encode_decode'> = async ({ input, steps }, { secrets }) => {
  // A secret that one step uncovers is masked before the next can disguise it again.
  const mask = (bytes: Bytes): Bytes =>
    isUtf8(bytes)
      ? textBody(secrets.mask(new TextDecoder().decode(bytes))).bytes
      : fromByteString(secrets.mask(toByteString(bytes)));
  const bytes = await runCodecs(input, steps, (output, step) =>
    /encode$|_escape$/.test(step) ? output : mask(output),
  );
  const text = isUtf8(bytes)
    ? new TextDecoder().decode(bytes)
    : `${bytes.length} bytes that are not text, in hex: ${bytes.toHex()}`;
  const shown = fit(text, RESULT_TOKENS - 60);
  const cut =
    shown.length < text.length ? `\n[Cut at ${shown.length} of ${text.length} characters. Give less input.]` : '';
  return shown + cut + noteFor(input);
};

export const computeHash: Handler<'compute_hash'> = ({ input, algorithm = 'sha256', hmac_key }) => {
  const hash = HASHES[algorithm];
  const { bytes } = textBody(input);
  return (
    (hmac_key === undefined ? hash(bytes) : hmac(hash, textBody(hmac_key).bytes, bytes)).toHex() +
    noteFor(input, hmac_key)
  );
};
