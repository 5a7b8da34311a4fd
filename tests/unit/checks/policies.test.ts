import { json, page, testCheck } from './builders.ts';

const csp = (policy, more = {}) => ({ headers: { 'Content-Security-Policy': policy, ...more } });
const meta = (policy, rest?) => page(`<META http-equiv="Content-Security-Policy" content="${policy}">`, rest);
const hsts = (value) => ({ headers: { 'Strict-Transport-Security': value } });
const reportOnly = { 'Content-Security-Policy-Report-Only': "default-src 'self'" };

const NO_DOCUMENTS = {
  JSON: json({}),
  'a redirect': { status: 302 },
  'an error page': { status: 404 },
  'a 304': { status: 304 },
  'a cached page': { remarks: ["It came from the browser's cache. Nothing was sent."] },
  'a fragment that a script fetched': { resourceType: 'xhr' },
  'a replayed fragment': { source: 'agent', body: '<li>One</li>' },
  'a download': { headers: { 'Content-Disposition': 'attachment' } },
  'an empty body': { body: '' },
};

testCheck('csp-missing', {
  flags: { 'a bare page': {}, 'an imported page': { source: 'import', resourceType: 'other' } },
  passes: { ...NO_DOCUMENTS, 'a header': csp("default-src 'self'"), 'a meta element': meta("default-src 'self'") },
});

testCheck('csp-report-only', {
  flags: { 'a trial alone': { headers: reportOnly } },
  passes: { 'a trial beside a policy': csp("default-src 'self'", reportOnly) },
});

testCheck('csp-no-script-limit', {
  flags: { 'framing alone': csp("frame-ancestors 'self'") },
  passes: { 'a sandbox': csp('sandbox'), 'a second policy': meta("script-src 'self'", csp("frame-ancestors 'self'")) },
});

testCheck('csp-unsafe-inline', {
  flags: {
    'script-src': csp("script-src 'self' 'unsafe-inline'"),
    'a meta element': meta("default-src 'unsafe-inline'"),
  },
  passes: {
    'a nonce': csp("script-src 'unsafe-inline' 'nonce-abc'"),
    'a hash': csp("script-src 'unsafe-inline' 'sha256-abc'"),
    styles: csp("default-src 'self'; style-src 'unsafe-inline'"),
    'an overridden default': csp("default-src 'unsafe-inline'; script-src 'self'"),
    'a stricter second policy': csp(["script-src 'unsafe-inline'", "script-src 'self'"]),
  },
});

testCheck('csp-unsafe-eval', {
  flags: { eval: csp("script-src 'unsafe-eval'") },
  passes: { WebAssembly: csp("script-src 'wasm-unsafe-eval'") },
});

testCheck('csp-any-script-source', {
  flags: { 'a wildcard': csp('default-src *'), 'a scheme': csp('script-src https:') },
  passes: {
    'strict-dynamic': csp("script-src https: 'strict-dynamic' 'nonce-abc'"),
    subdomains: csp('script-src https://*.site.test; img-src *'),
  },
});

testCheck('hsts-missing', {
  flags: { 'no header': {}, 'a void header': hsts('includeSubDomains') },
  passes: {
    ...NO_DOCUMENTS,
    'a header': hsts('max-age="31536000"'),
    'plain HTTP': { url: 'http://app.site.test/' },
    'an IP address': { url: 'https://192.0.2.1/' },
    localhost: { url: 'https://localhost/' },
  },
});

testCheck('hsts-short', {
  flags: { 'an hour': hsts('max-age=3600'), zero: hsts('max-age=0') },
  passes: { 'half a year': hsts('includeSubDomains; Max-Age=15552000'), 'no header': {} },
});

testCheck('framing-allowed', {
  flags: {
    'no header': {},
    'a meta element': meta("frame-ancestors 'none'"),
    'ALLOW-FROM': { headers: { 'X-Frame-Options': 'ALLOW-FROM https://a.test' } },
    'a wildcard that supersedes DENY': csp('frame-ancestors *', { 'X-Frame-Options': 'DENY' }),
  },
  passes: {
    ...NO_DOCUMENTS,
    'the older header': { headers: { 'X-Frame-Options': 'sameorigin' } },
    'the directive': csp('frame-ancestors https://partner.test'),
    'a widget': { sent: { 'Sec-Fetch-Dest': 'iframe', 'Sec-Fetch-Site': 'cross-site' } },
  },
});

testCheck('nosniff-missing', {
  flags: { 'no header': {} },
  passes: { ...NO_DOCUMENTS, 'the header': { headers: { 'X-Content-Type-Options': 'nosniff' } } },
});

testCheck('referrer-leak', {
  flags: {
    'a header': { headers: { 'Referrer-Policy': 'unsafe-url' } },
    'a meta element': page('<meta name=referrer content=unsafe-url>'),
  },
  passes: {
    'the default': {},
    'a fallback': { headers: { 'Referrer-Policy': 'no-referrer-when-downgrade, strict-origin' } },
  },
});
