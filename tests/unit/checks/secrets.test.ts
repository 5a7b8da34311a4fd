import { json, NOW, page, RANDOM, script, SIGNED_IN, testCheck } from './builders.ts';

testCheck('secret-in-url', {
  flags: {
    'a token': { url: `/api?access_token=${RANDOM}` },
    'a password': { url: '/login?user=ann&password=Summer2024' },
    'a session in the path': { url: `/cart;jsessionid=${RANDOM}` },
    'the session under any name': { url: `/export?s=${RANDOM}`, sent: SIGNED_IN },
    'a link': page(`<a href="/feed?a=1&amp;api_key=${RANDOM}">Feed</a>`),
    'a redirect': { status: 302, headers: { Location: `/home?auth_token=${RANDOM}` } },
  },
  passes: {
    "the agent's own": { url: `/api?access_token=${RANDOM}`, source: 'agent' },
    'a typed address': { url: `/api?access_token=${RANDOM}`, sent: { 'Sec-Fetch-Site': 'none' } },
    "an echo of the agent's": page(`<a href="?token=${RANDOM}&p=2">Next</a>`, {
      url: `/?token=${RANDOM}`,
      source: 'agent',
    }),
    'other tokens': {
      url: `/list?pageToken=${RANDOM}&csrf_token=${RANDOM}&code=${RANDOM}&sid=${RANDOM}&sig=${RANDOM}`,
    },
    'a reset link': { url: `/reset?token=${RANDOM}` },
    'a fragment': { status: 302, headers: { Location: `/#a=1&access_token=${RANDOM}` } },
    'a flag': { url: '/settings?password=changed' },
  },
});

testCheck('password-form-get', {
  flags: { 'no method': page('<form action="/in"><input type=password name=p></form>') },
  passes: {
    POST: page('<form action="/in" method=POST><input type=password name=p></form>'),
    'a scripted form': page('<form><input type=password name=p></form>'),
  },
});

const KEY = ['sk', 'live', RANDOM].join('_');
testCheck('service-key-in-code', {
  flags: {
    'a script': script(`pay("${KEY}")`),
    'an inline script': page(`<script>k='${KEY}'</script>`),
    'a comment': page(`<!-- ${KEY} -->`),
  },
  passes: {
    documentation: page(`<pre>key = "${KEY}"</pre>`),
    "a page's data": page(`<script type="application/json">{"line":"${KEY}"}</script>`),
    'a hosted file': script(`"${KEY}"`, { url: '/ann/app/raw/main/a.js' }),
    'a publishable key': script(`"pk_live_${RANDOM}"`),
    'an example': script('"AKIAIOSFODNN7EXAMPLE"'),
  },
});

testCheck('hard-coded-secret', {
  flags: { 'a secret': script(`const o={clientSecret:"${RANDOM}"}`) },
  passes: {
    'labels and names': script(
      'o={clientSecret:"client_secret",adminPassword:"Administratorpasswort",secretKey:"oauth2.secretKey"}',
    ),
    'quoted code': page(`<script>show("clientSecret = \\"${RANDOM}\\"")</script>`),
  },
});

const BEGIN = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');
testCheck('private-key-exposed', {
  flags: {
    'a script': script(`k="${BEGIN}\\n${RANDOM.repeat(3)}"`),
    'a file': { url: '/server.key', type: 'text/plain', body: `${BEGIN}\n${RANDOM.repeat(3)}` },
  },
  passes: {
    "a library's constant": script(`pem="${BEGIN}\\n"+body`),
    documentation: page(`<pre>${BEGIN}\n${RANDOM.repeat(3)}</pre>`),
  },
});

const HASH = `$2b$10$${RANDOM.repeat(2)}abcde`;
testCheck('password-hash-exposed', {
  flags: { bcrypt: json([{ name: 'ann', passwordHash: HASH }]) },
  passes: {
    'a label': json({ password: 'Password' }),
    'an echo': json({ password: HASH }, { form: `password=${encodeURIComponent(HASH)}` }),
  },
});

const encode = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');
const jwt = (claims, alg = 'HS256') => `${encode({ alg })}.${encode(claims)}.${alg === 'none' ? '' : RANDOM}`;
const issues = (claims, alg?) => json({ access_token: jwt(claims, alg) });
const iat = NOW / 1000;
const SOUND = { sub: 'ann', iat, exp: iat + 900 };
const bearer = { Authorization: `Bearer ${jwt(SOUND, 'none')}` };

testCheck('jwt-unsigned', {
  flags: {
    issued: issues(SOUND, 'none'),
    'in use': { sent: bearer },
    'a cookie': { headers: { 'Set-Cookie': `jwt=${jwt(SOUND, 'none')}` } },
  },
  passes: {
    signed: issues(SOUND),
    "the agent's forgery": { sent: bearer, source: 'agent' },
    'an echo of it': { ...issues(SOUND, 'none'), sent: bearer, source: 'agent' },
    refused: { sent: bearer, status: 401 },
    documentation: page(jwt(SOUND, 'none')),
  },
});

testCheck('jwt-no-expiry', {
  flags: { 'a user': issues({ sub: 'ann' }) },
  passes: {
    'an expiry': issues(SOUND),
    'no user': issues({ theme: 'dark' }),
    'a public key': issues({ role: 'anon' }),
  },
});

const YEAR = { ...SOUND, exp: iat + 365 * 86_400 };
testCheck('jwt-long-lived', {
  flags: { 'a year': issues(YEAR) },
  passes: { minutes: issues(SOUND), 'a refresh token': json({ refresh_token: jwt(YEAR) }) },
});

testCheck('jwt-sensitive-claims', {
  flags: { 'a nested password': issues({ ...SOUND, data: { password: 'Summer2024' } }) },
  passes: { 'a way of signing in': issues({ ...SOUND, amr: ['password'], password: '' }) },
});
