import { isUtf8 } from '../core/body-text.ts';
import { CODEC_STEPS, type CodecStep } from '../core/codec-steps.ts';
import { runCodecs } from '../core/codecs.ts';
import { errorMessage } from '../core/errors.ts';
import type { Bytes } from '../core/exchange.ts';
import { recall } from './remembered.ts';

const STEP_NAMES: Record<CodecStep, string> = {
  base64_decode: 'Decode Base64',
  url_decode: 'Decode URL',
  hex_decode: 'Decode hex',
  html_decode: 'Decode HTML',
  json_unescape: 'Unescape JSON',
  decompress: 'Decompress',
  base64_encode: 'Encode Base64',
  base64url_encode: 'Encode Base64url',
  url_encode: 'Encode URL',
  hex_encode: 'Encode hex',
  html_encode: 'Encode HTML',
  json_escape: 'Escape JSON',
};

export const STEP_CHOICES = CODEC_STEPS.map((step) => [step, STEP_NAMES[step]] as const).toSorted(([, a], [, b]) =>
  a.localeCompare(b),
);

export interface StepOutput {
  text: string;
  /** The bytes are not text, and `text` spells them in hex. */
  isHex: boolean;
  size: number;
}

export function recallSteps(): CodecStep[] {
  return (recall('decoder/steps') ?? '').split(' ').flatMap((name) => CODEC_STEPS.filter((step) => step === name));
}

function describe(bytes: Bytes): StepOutput {
  const isHex = !isUtf8(bytes);
  const text = isHex ? bytes.toHex() : new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  return { text, isHex, size: bytes.length };
}

/** The output of each step, up to the first that fails. */
export async function runChain(
  input: string,
  steps: readonly CodecStep[],
): Promise<{ outputs: StepOutput[]; failure?: string }> {
  const outputs: StepOutput[] = [];
  try {
    await runCodecs(input, steps, (bytes) => {
      outputs.push(describe(bytes));
      return bytes;
    });
    return { outputs };
  } catch (error) {
    return { outputs, failure: errorMessage(error) };
  }
}
