import { RANDOM, testCheck } from './builders.ts';

const sets = (line, rest = {}) => ({ headers: { 'Set-Cookie': line }, ...rest });
const session = (attributes, rest?) => sets(`sid=${RANDOM}; ${attributes}`, rest);
const NAMES = [
  'JSESSIONID',
  'PHPSESSID',
  'connect.sid',
  '_shop_session',
  'ASP.NET_SessionId',
  '.ASPXAUTH',
  'access_token',
  '__Host-token',
  'remember_me',
  `wordpress_logged_in_${RANDOM}`,
];
const OTHERS = [
  'XSRF-TOKEN',
  'csrftoken',
  '_ga',
  '_hjSession_123',
  'ai_session',
  'oauth_state',
  'AWSALB',
  'cart',
  'author',
];

testCheck('cookie-no-httponly', {
  flags: {
    ...Object.fromEntries(NAMES.map((name) => [name, sets(`${name}=${RANDOM}`)])),
    'a redirect': session('Secure', { status: 302 }),
  },
  passes: {
    ...Object.fromEntries(OTHERS.map((name) => [name, sets(`${name}=${RANDOM}`)])),
    'the attribute in any case': session('httponly'),
    'a preference': sets('session_view=compact-list'),
    'a cookie deleted by age': session('Max-Age=0'),
    'a cookie deleted by date': session('Expires=Thu, 01 Jan 1970 00:00:00 GMT'),
    'a cookie that is set again properly': sets([`sid=${RANDOM}`, `sid=${RANDOM}; HttpOnly`]),
  },
});

testCheck('cookie-no-secure', {
  flags: { HTTPS: session('HttpOnly') },
  passes: { 'the attribute': session('Secure'), 'plain HTTP': session('HttpOnly', { url: 'http://127.0.0.1/' }) },
});

testCheck('cookie-no-samesite', {
  flags: { 'no attribute': session('Secure'), None: session('SameSite=None; Secure') },
  passes: { Lax: session('samesite=lax'), 'a partitioned cookie': session('SameSite=None; Secure; Partitioned') },
});

testCheck('cookie-parent-domain', {
  flags: { 'a parent': session('Domain=.site.test') },
  passes: {
    'its own host': session('Domain=app.site.test'),
    'the bare name of www': session('Domain=site.test', { url: 'https://www.site.test/' }),
  },
});

testCheck('cookie-holds-password', {
  flags: { 'a password': sets('user_password=Summer2024') },
  passes: { 'a flag': sets(['password=true', 'password_changed=2026-01-01T10']) },
});
