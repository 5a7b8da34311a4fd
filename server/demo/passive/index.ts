import { appToken } from './app-token.ts';
import { calendar } from './calendar.ts';
import { catalogue } from './catalogue.ts';
import { delivery } from './delivery.ts';
import { loyalty } from './loyalty.ts';
import { manuals } from './manuals.ts';
import { profile } from './profile.ts';
import { returns } from './returns.ts';
import { search } from './search.ts';
import { services } from './services.ts';
import { stores } from './stores.ts';
import { support } from './support.ts';

export const passiveRoutes = [
  services,
  appToken,
  calendar,
  catalogue,
  delivery,
  loyalty,
  manuals,
  profile,
  returns,
  search,
  stores,
  support,
];

/** The passive checks that fire when someone signs in and follows every link from `/services`, two deep. */
export const PLANTED_CHECKS = [
  'cookie-no-httponly',
  'cookie-no-samesite',
  'cors-null-origin',
  'csp-missing',
  'csp-unsafe-eval',
  'csp-unsafe-inline',
  'database-error',
  'directory-listing',
  'form-no-csrf-token',
  'framing-allowed',
  'hard-coded-secret',
  'internal-file-exposed',
  'jwt-no-expiry',
  'jwt-unsigned',
  'password-hash-exposed',
  'private-data-shared-cache',
  'referrer-leak',
  'reflected-input',
  'secret-in-url',
  'software-version',
  'source-map-named',
  'source-map-served',
  'stack-trace',
];
