import { expect, test } from 'vitest';
import { bodyText } from '../../../lib/core/body-text.ts';
import { applyCredentials } from '../../../lib/core/identities/apply.ts';
import { siteFor, takeReceived } from '../../../lib/core/identities/jar.ts';
import { carriesCsrfToken } from '../../../lib/core/identities/places.ts';
import { Sessions } from '../../../lib/core/identities/sessions.ts';
import { isSignOut } from '../../../lib/core/identities/turns.ts';
import { APP, exchange } from '../access/builders.ts';

const FORM = ['Content-Type', 'application/x-www-form-urlencoded'];
const DEVICE = 'device=Hs3pYc8LgV5jWe6u';
const sets = (...lines) => [200, '', lines.map((line) => ['Set-Cookie', line])];
const visit = (cookie, answer?, url = '/home') => exchange(url, answer, { headers: [['Cookie', cookie]] });
const signIn = (user, answer, cookie = '') =>
  exchange('/login', answer, { method: 'POST', headers: [FORM, ['Cookie', cookie]], body: `user=${user}&password=x` });

function sitesAfter(...exchanges) {
  const sites = [];
  for (const each of exchanges) takeReceived(siteFor(sites, each.request.url), each);
  return sites;
}

function sortedInto(...exchanges) {
  const sessions = new Sessions();
  for (const each of exchanges) sessions.add(each);
  return exchanges.map((each) => sessions.of(each));
}

const userOf = ({ anonymous, persona }) => (anonymous ? 'nobody' : persona.names[0]);

const MADE = exchange('/pay?access_token=OMAR1234567&to=7', '', {
  method: 'POST',
  headers: [
    FORM,
    ['cookie', 'sid=OMAR1'],
    ['cookie', 'XSRF-TOKEN=OMAR%3D22222'],
    ['Authorization', 'Token OMAR3'],
    ['X-Api-Key', 'OMAR4'],
    ['X-XSRF-TOKEN', 'OMAR=22222'],
    ['Referer', `${APP}/?token=OMAR5`],
  ],
  body: 'authenticity_token=OMAR666666&sum=5%20',
}).request;

test('as nobody, nothing of the maker is left, and the rest is as it was', () => {
  const request = applyCredentials(MADE, [], 0);
  expect(request).toMatchObject({ url: `${APP}/pay?to=7`, headers: [FORM, ['Referer', `${APP}/`]] });
  expect(bodyText(request)).toBe('sum=5%20');
});

test("an identity's own credentials take their places, for their own origin only", () => {
  const sites = sitesAfter(
    signIn('ines', [200, { token: 'INES3' }, sets('sid=INES1', 'XSRF-TOKEN=INES%3D2', 'other=1; Path=/x')[2]]),
    exchange('/form', '<meta name="csrf-param" content="x"><meta name="csrf-token" content="INES+6">'),
  );
  const request = applyCredentials(MADE, sites, Date.now());
  expect(request.url).toBe(`${APP}/pay?access_token=INES3&to=7`);
  expect(Object.fromEntries(request.headers)).toMatchObject({
    Cookie: 'sid=INES1; XSRF-TOKEN=INES%3D2',
    Authorization: 'Token INES3',
    'X-XSRF-TOKEN': 'INES=2',
  });
  expect(bodyText(request)).toBe('authenticity_token=INES%2B6&sum=5%20');
  expect(JSON.stringify(applyCredentials({ ...MADE, url: `${APP}:8443/` }, sites, 0).headers)).not.toMatch(/INES|OMAR/);
});

test("an upload's bytes survive the swap of its CSRF token", () => {
  const upload = (token) =>
    Uint8Array.from(
      `--b\r\nContent-Disposition: form-data; name="_csrf"\r\n\r\n${token}\r\n--b\r\n` +
        'Content-Disposition: form-data; name="f"; filename="a"\r\n\r\n\0\xff\x80\r\n--b--',
      (char) => char.charCodeAt(0),
    );
  const made = {
    ...MADE,
    headers: [['Content-Type', 'multipart/form-data; boundary=b']],
    body: { bytes: upload('a') },
  };
  const sites = sitesAfter(exchange('/', '<input name="_csrf" value="INES-TOKEN">'));
  expect(applyCredentials(made, sites, 0).body.bytes).toEqual(upload('INES-TOKEN'));
});

test("a jar follows Set-Cookie, and takes no token from someone's record", () => {
  const [site] = sitesAfter(
    exchange('/', sets('sid=1', 'gone=1')),
    exchange('/', sets('sid=2', 'gone=; Max-Age=0')),
    exchange('/api/users/7', { token: 'OMAR' }),
  );
  expect(site.cookies).toEqual([{ name: 'sid', value: '2', path: '/' }]);
  expect(site.issued).toBeUndefined();
});

test('a cookie that outlives a sign-in does not join two users, and a rotated one does not split a user', () => {
  const sessions = sortedInto(
    exchange('/login', sets(DEVICE)),
    signIn('omar', sets('sid=a1'), DEVICE),
    visit(`${DEVICE}; sid=a1`, sets('sid=a2')),
    visit(`${DEVICE}; sid=a2`),
    signIn('ines', sets('sid=b1'), `${DEVICE}; sid=a2`),
    visit(`${DEVICE}; sid=b1`),
    visit(`${DEVICE}; sid=a2`),
    visit(`${DEVICE}; sid=unseen`),
  );
  expect(sessions.map(userOf)).toEqual(['nobody', 'omar', 'omar', 'omar', 'ines', 'ines', 'omar', undefined]);
  expect(sessions[1].sites[0].cookies.at(-1).value).toBe('a2');
});

test('where one cookie lasts through every sign-in, the latest sign-in says whose it is', () => {
  const cookie = 'PHPSESSID=abc';
  const steps = [signIn('omar', '', cookie), visit(cookie), visit(cookie, '', '/logout'), visit(cookie)];
  expect(sortedInto(...steps, signIn('ines', '', cookie), visit(cookie)).map(userOf)).toEqual([
    'omar',
    'omar',
    'omar',
    'nobody',
    'ines',
    'ines',
  ]);
});

test("a bearer token joins its sign-in to an API's origin, and gives the role", () => {
  const [session, same] = sortedInto(
    signIn('omar', { access_token: 'T0k3n', user: { id: 9, is_admin: true } }),
    exchange('https://api.app.test/x', '', { headers: [['Authorization', 'Bearer T0k3n']] }),
  );
  expect(same).toBe(session);
  expect(session.persona).toEqual({ names: ['omar'], ids: ['9'], role: 'admin' });
  expect(session.sites.map(({ origin }) => origin)).toEqual([APP, 'https://api.app.test']);
});

test.each(['/logout', '/konto/abmelden', '/deconnexion'])('%s signs out', (path) => {
  expect(isSignOut(exchange(path).request)).toBe(true);
});

test("Jenkins' crumb is a CSRF token, and a breadcrumb is not", () => {
  const carries = (name) => carriesCsrfToken(exchange('/', '', { headers: [[name, 'c9Wd2LqT7xBv5NhR']] }).request);
  expect(['Jenkins-Crumb', 'X-Breadcrumb'].map(carries)).toEqual([true, false]);
});
