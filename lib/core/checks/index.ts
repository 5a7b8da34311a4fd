import type { Check } from './check.ts';
import { privateDataNoCacheControl } from './caching/private-data-no-cache-control.ts';
import { privateDataSharedCache } from './caching/private-data-shared-cache.ts';
import { sessionCookieSharedCache } from './caching/session-cookie-shared-cache.ts';
import { cookieHoldsPassword } from './cookies/cookie-holds-password.ts';
import { cookieNoHttpOnly } from './cookies/cookie-no-httponly.ts';
import { cookieNoSameSite } from './cookies/cookie-no-samesite.ts';
import { cookieNoSecure } from './cookies/cookie-no-secure.ts';
import { cookieParentDomain } from './cookies/cookie-parent-domain.ts';
import { corsAnyOrigin } from './cors/cors-any-origin.ts';
import { corsInsecureOrigin } from './cors/cors-insecure-origin.ts';
import { corsNullOrigin } from './cors/cors-null-origin.ts';
import { corsWildcardCredentials } from './cors/cors-wildcard-credentials.ts';
import { databaseError } from './disclosure/database-error.ts';
import { debugPage } from './disclosure/debug-page.ts';
import { directoryListing } from './disclosure/directory-listing.ts';
import { graphqlIntrospection } from './disclosure/graphql-introspection.ts';
import { internalFileExposed } from './disclosure/internal-file-exposed.ts';
import { softwareVersion } from './disclosure/software-version.ts';
import { sourceMapNamed } from './disclosure/source-map-named.ts';
import { sourceMapServed } from './disclosure/source-map-served.ts';
import { stackTrace } from './disclosure/stack-trace.ts';
import { formNoCsrfToken } from './input/form-no-csrf-token.ts';
import { openRedirect } from './input/open-redirect.ts';
import { reflectedInput } from './input/reflected-input.ts';
import { jwtLongLived } from './jwt/jwt-long-lived.ts';
import { jwtNoExpiry } from './jwt/jwt-no-expiry.ts';
import { jwtSensitiveClaims } from './jwt/jwt-sensitive-claims.ts';
import { jwtUnsigned } from './jwt/jwt-unsigned.ts';
import { cspAnyScriptSource } from './policies/csp-any-script-source.ts';
import { cspMissing } from './policies/csp-missing.ts';
import { cspNoScriptLimit } from './policies/csp-no-script-limit.ts';
import { cspReportOnly } from './policies/csp-report-only.ts';
import { cspUnsafeEval } from './policies/csp-unsafe-eval.ts';
import { cspUnsafeInline } from './policies/csp-unsafe-inline.ts';
import { framingAllowed } from './policies/framing-allowed.ts';
import { hstsMissing } from './policies/hsts-missing.ts';
import { hstsShort } from './policies/hsts-short.ts';
import { nosniffMissing } from './policies/nosniff-missing.ts';
import { referrerLeak } from './policies/referrer-leak.ts';
import { hardCodedSecret } from './secrets/hard-coded-secret.ts';
import { passwordFormGet } from './secrets/password-form-get.ts';
import { passwordHashExposed } from './secrets/password-hash-exposed.ts';
import { privateKeyExposed } from './secrets/private-key-exposed.ts';
import { secretInUrl } from './secrets/secret-in-url.ts';
import { serviceKeyInCode } from './secrets/service-key-in-code.ts';
import { formInsecureAction } from './transport/form-insecure-action.ts';
import { mixedActiveContent } from './transport/mixed-active-content.ts';
import { mixedPassiveContent } from './transport/mixed-passive-content.ts';
import { passwordOverHttp } from './transport/password-over-http.ts';
import { scriptNoIntegrity } from './transport/script-no-integrity.ts';
import { sessionOverHttp } from './transport/session-over-http.ts';

export const BUILT_IN_CHECKS: readonly Check[] = [
  cookieHoldsPassword,
  cookieNoHttpOnly,
  cookieNoSameSite,
  cookieNoSecure,
  cookieParentDomain,
  cspAnyScriptSource,
  cspMissing,
  cspNoScriptLimit,
  cspReportOnly,
  cspUnsafeEval,
  cspUnsafeInline,
  framingAllowed,
  hstsMissing,
  hstsShort,
  nosniffMissing,
  referrerLeak,
  corsAnyOrigin,
  corsInsecureOrigin,
  corsNullOrigin,
  corsWildcardCredentials,
  privateDataNoCacheControl,
  privateDataSharedCache,
  sessionCookieSharedCache,
  formInsecureAction,
  mixedActiveContent,
  mixedPassiveContent,
  passwordOverHttp,
  scriptNoIntegrity,
  sessionOverHttp,
  hardCodedSecret,
  passwordFormGet,
  passwordHashExposed,
  privateKeyExposed,
  secretInUrl,
  serviceKeyInCode,
  databaseError,
  debugPage,
  directoryListing,
  graphqlIntrospection,
  internalFileExposed,
  softwareVersion,
  sourceMapNamed,
  sourceMapServed,
  stackTrace,
  jwtLongLived,
  jwtNoExpiry,
  jwtSensitiveClaims,
  jwtUnsigned,
  formNoCsrfToken,
  openRedirect,
  reflectedInput,
];
