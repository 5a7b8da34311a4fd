import { type Check, inBody } from '../check.ts';
import type { Content } from '../reading/content.ts';

const HASH_FIELD =
  /"(?:(?:hashed|encrypted)_?)?(?:password|passwd|pwd)(?:_?(?:hash|digest))?"\s{0,9}:\s{0,9}"(\$(?:2[abxy]|argon2i?d?|scrypt|[156])\$[^"]{20,200}|(?:pbkdf2|scrypt)[_:$][^"]{20,250}|[\da-f]{32,128})"/i;

function hashField({ text }: Content): string[] | undefined {
  const match = HASH_FIELD.exec(text);
  return match && !/"(?:openapi|swagger)"\s{0,9}:/.test(text) ? [...match] : undefined;
}

export const passwordHashExposed: Check = {
  id: 'password-hash-exposed',
  title: 'Password hash in a response',
  severity: 'high',
  confidence: 'firm',
  cwe: 200,
  description:
    'An API response includes the stored hash of a password. Whoever receives it can guess the password offline, with no limit on attempts.',
  steps: ['Send the request in the evidence.', 'Find the highlighted field in the response.'],
  remedy:
    'Build responses from a list of allowed fields that leaves out password hashes, and reset the passwords whose hashes reached other users.',
  applies: (view) => view.kind === 'json' && view.succeeded && !view.isHostedFile,
  find(view) {
    const [field, hash = ''] = view.content.once(hashField) ?? [];
    return field && !view.echoes(hash) ? inBody(field) : [];
  },
};
