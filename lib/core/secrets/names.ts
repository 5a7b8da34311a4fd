import { memoized } from '../memoized.ts';

/**
 * What a name says of its value. A `password` or `token` is a credential whatever it looks like, a `likely` one unless
 * it is plainly ordinary, and a `possible` one only if it looks random. `code` may be OAuth's or a one-time code.
 */
export type Kind = 'password' | 'token' | 'likely' | 'code' | 'possible';

/** Every name that `kindOfName` accepts holds one of these. */
export const NAME_STEMS = (
  'pass pw psw pin secret token csrf xsrf forgery otp sess sid jwt key auth cred sig cookie code bearer nonce ticket ' +
  'saml assertion verifier remember'
).split(' ');

const MAX_NAME_LENGTH = 128;

const HAS_STEM = new RegExp(NAME_STEMS.join('|'), 'i');
const QUALIFIER = '(?:_?(?:confirm[a-z]*|again|repeat|verify|new|old|current|first|second|plain|text|value|hash|v))?$';
const KEY_PURPOSE = 'api|app|access|auth|secret|private|session|sess|signing|encryption|master|subscription|form';
const CODE_PURPOSE = 'auth|authorization|access|verification|security|recovery|backup|reset|device|mfa|fa|sms|otp|time';

/** Tried in order against a name in lower snake case. */
const RULES: readonly (readonly [RegExp, Kind | undefined])[] = [
  [/(?:^|_)(?:page|continuation|public|site|idempotency|cache|sort|websocket)_?(?:token|key)$/, undefined],
  [/^(?:access_control_|(?:www|proxy)_authenticate$)/, undefined],
  [/(?:^|_)(?:show|hide|has|is|forgot|use|needs?|requires?)_(?:password|token|pin|otp)$/, 'possible'],
  [
    new RegExp(`(?:pass_?(?:word|wort|wd|phrase|code)|pwd|(?:^|_)(?:pass|pw|pswd?|pin|pin_?code))${QUALIFIER}`),
    'password',
  ],
  [new RegExp(`(?:token|secret|[cx]srf|forgery|jwt|(?:^|_)[th]?otp|(?:${KEY_PURPOSE})_?key)${QUALIFIER}`), 'token'],
  [
    new RegExp(`(?:sess(?:ion)?_?id|(?:^|_)(?:${CODE_PURPOSE})_?codes?|code_verifier|saml_?response|wpnonce)$`),
    'token',
  ],
  [/(?:^|_)authorization$/, 'token'],
  [
    /(?:session|sess|(?:^|_)(?:sid|o?auth|authentication|bearer|credentials?|sig|signature|assertion|verifier))$/,
    'likely',
  ],
  [/(?:passwords|secrets|(?:api|access)_?keys|(?:access|refresh|auth|api|csrf)_?tokens)$/, 'likely'],
  [/^code$/, 'code'],
  [/(?:^|_)(?:ids?|type|name|url|uri|path|endpoint|at|count|class|method)$/, undefined],
  [/passw|secret|token|[cx]srf|session|(?:^|_)(?:keys?|auth|jwt|ticket|remember)(?:_|$)/, 'possible'],
];

export function snakeCase(name: string): string {
  return name
    .replace(/%5[bd]/gi, '_')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z]+/g, '_')
    .replace(/^_|_$/g, '');
}

const kindOfShortName = memoized((name): Kind | undefined => {
  const words = HAS_STEM.test(name) ? snakeCase(name) : undefined;
  return words === undefined ? undefined : RULES.find(([pattern]) => pattern.test(words))?.[1];
});

export function kindOfName(name: string): Kind | undefined {
  return kindOfShortName(name.slice(-MAX_NAME_LENGTH));
}
