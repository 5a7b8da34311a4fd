export const CODEC_STEPS = [
  'base64_encode',
  'base64_decode',
  'base64url_encode',
  'url_encode',
  'url_decode',
  'hex_encode',
  'hex_decode',
  'html_encode',
  'html_decode',
  'json_escape',
  'json_unescape',
  'decompress',
] as const;

export type CodecStep = (typeof CODEC_STEPS)[number];
