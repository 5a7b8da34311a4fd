import { describe, expect, test } from 'vitest';
import { Vault } from '../../../lib/core/secrets/vault.ts';
import { blocks, FORM, message, TOKEN } from './builders.ts';

const JWT = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.c2lnbmF0dXJlLW9mLWFubi0wMTIz';
const KEY_LINES = `${'MIIEvQIBADANBgkq'.repeat(4)}\nhkiG9w0BAQEFAASC`;
const PEM = `-----BEGIN RSA PRIVATE KEY-----\n${KEY_LINES}\n-----END RSA PRIVATE KEY-----`;

// In each example, «» marks what must go; the rest must stay.
function marked(example: string) {
  return { input: example.replace(/[«»]/g, ''), expected: example.replace(/«[^»]*»/g, '█') };
}

describe('text', () => {
  test.each([
    'Cookie: sid=«alice»; lang=en; theme=dark; x=«a8f3k2j9»',
    'use Cookie: sid=«abc»; lang=en for the next one',
    'Set-Cookie: session=«abc»; Path=/; Max-Age=31536000; HttpOnly',
    'GET / HTTP/1.1\r\nHost: a.test\r\nAuthorization: Bearer «x»\r\nX-Api-Key: «abc»\r\nAccept: */*\r\n',
    'Proxy-Authorization: Basic «YW5uOnB3»',
    'Authorization: Digest «username="ann", response="6629fae4"»',
    `Authorization: «${TOKEN}»`,
    `try Bearer «${TOKEN}» instead`,
    `curl -H 'Authorization: Bearer «abc»' -b 'sid=«demo»; lang=fr' -u ann:«pw» -d 'password=«pw2»&a=1' https://a.test`,
    'curl ^"https://a.test^" ^\n -H ^"Cookie: sid=«abc»^" ^\n -b ^"sess=«def»^"',
    'curl https://a.test \\\n  --user "ann:«p w»"',
    'tool --password «letmein» --verbose',
    'password=«admin»',
    'user=ann&password=«p%40ss»&next=/home',
    'log in with password=«hunter2» please',
    'password: «letmein»',
    'try password=«john.doe» and token=«a.b» next',
    `p.password.value=atob("«${btoa('pw')}»");h={authorization:"Bearer "+atob("«${btoa(TOKEN)}»")}`,
    'user ann, password: «Summer.2024!»',
    'DB_PASSWORD=«my.pass(1)x»\nDB_HOST=localhost',
    'Server=db;Password=«secret»;Encrypt=true',
    'the password is «Tr0ub4dor&3».',
    'The password for ann is "«correct horse»", I think',
    'sign in with password «hunter22»',
    `my API key is «${TOKEN}»`,
    'https://ann:«p%40ss»@a.test/x and postgres://app:«pw»@db:5432/app',
    'https://a.test/cb?code=«SplxlOBeZQQYbYS6»&lang=en#access_token=«abc»&token_type=bearer',
    '/cart;jsessionid=«A1B2C3»?item=4',
    '<a href="/reset?token=«abc»&amp;user=ann">',
    '/login?next=%2Fcb%3Ftoken%3D«abc123»%26lang%3Den',
    '{"user":{"password":"«a\\"b\\\\»","name":"ann"},"otp":«123456»,"pin":«12»}',
    '{\n  "accessToken" :\n    "«abc»"\n}',
    '{"recovery_codes":["«aa-11»", "«bb-22»"],"password":{"value":"«x»"}}',
    '{"payload":"{\\"password\\":\\"«pw»\\",\\"id\\":1}"}',
    JSON.stringify({ a: JSON.stringify({ b: JSON.stringify({ token: '«abc»' }) }) }),
    '{"url":"https:\\/\\/a.test\\/?token=«ab\\/cd»\\u0026page=2"}',
    '{"id":1,"refresh_token":"«cut-he»',
    "{'password': '«pw»', broken",
    '[{"name":"password","value":"«pw»"},{"name":"user","value":"ann"}]',
    '{"headers":{"Authorization":"Bearer «abc»","Cookie":"sid=«def»; lang=en"}}',
    '{"raw":"GET / HTTP/1.1\\r\\nCookie: sid=«abc»\\r\\nAccept: */*"}',
    `{"key":"«${TOKEN}»","code":"«492817»"}`,
    'data=%7B%22password%22%3A%22«pw»%22%7D',
    '<div data-props="{&quot;csrfToken&quot;:&quot;«abc»&quot;}">',
    'mutation { login(user: "ann", password: "«pw»") { token } }',
    '{"query":"mutation { login(password: \\"«pw»\\") { token } }"}',
    '--b\r\nContent-Disposition: form-data; name="user[password]"\r\n\r\n«p w»\r\n--b\r\nContent-Disposition: form-data; name="user"\r\n\r\nann\r\n--b--',
    '<wsse:Password Type="text">«a&amp;b»</wsse:Password><User>ann</User><token><![CDATA[«a<b»]]></token>',
    '<login user="ann" password="«pw»"/><add key="ApiKey" value="«abc»"/>',
    '<input value="«a>b»" type="hidden" name="csrfmiddlewaretoken"><input name=q value=chair>',
    '<INPUT TYPE=password NAME=x VALUE=«pw»><meta name="csrf-token" content="«abc»">',
    '{"html":"<input value=\\"«abc»\\" name=\\"_token\\">"}',
    'const apiKey = \'«abc»\'; config["client_secret"]="«def»"; x={password:`«ghi»`}',
    `localStorage.setItem("token","«${TOKEN}»");xhr.setRequestHeader('Authorization', 'Bearer «abc123»')`,
    'document.cookie = "sid=«abc»; path=/; max-age=31536000"',
    `see «${JWT}». And id%3D«${JWT}»`,
    `key:\n«${PEM}»\nafter`,
    `{"pem":"«${PEM.replaceAll('\n', '\\n')}»\\n"}`,
    `«-----BEGIN PRIVATE KEY-----\n${KEY_LINES}»`,
    `«AKIA${'J7Q2'.repeat(4)}» «ghp_${TOKEN}» «sk_live_${TOKEN}» «xoxb-12-${TOKEN}» «sk-ant-${TOKEN}»`,
  ])('masks %j', (example) => {
    const { input, expected } = marked(example);
    const { lens } = new Vault([]);
    const masked = lens.text(input);
    expect(blocks(masked)).toBe(expected);
    expect(lens.text(masked)).toBe(masked);
  });

  test.each([
    '{"token_type":"bearer","password_required":true,"max_tokens":4096,"author":"Ann Lee","keyword":"chair"}',
    '{"password":null,"token":"","session":"active","key":"name","code":"NOT_FOUND","code":404,"passenger":"A1"}',
    '{"errors":{"password":["This field is required."]},"forgot_password":"Forgot your password?"}',
    '{"token_endpoint":"https://a.test/oauth/token","order":"7c9e6679-7425-40de-944b-e07fc1f90ae7"}',
    '/orders/7c9e6679-7425-40de-944b-e07fc1f90ae7/items/507f1f77bcf86cd799439011?code=US&sort_key=price',
    '<script src="/main.3f9a8b7c1d2e4f56.js" integrity="sha384-oqVuAfXRKap7fdgcCY5uykM6+R9GqQ8K"></script>',
    'f({token:e.token,password:t,secret:n.s});e.token=t.token,a.password=n;var token=getToken(),pass=0;',
    'u="/a?token="+t+"&password="+p;h={Authorization:"Bearer "+t,credentials:"same-origin"};y=s?"password":"text"',
    'if(token==="x"||password=="")switch(a){case"password":return b}l=["token","user_name"];q=`?token=${t}`',
    'a?i.withCredentials=!0:b;x={authorizationCode: codeOrParams, secret: this.#secret}',
    '.a{--debugTokenExpression-error:#e51400;--debugView-exceptionLabelForeground-of-the-panel:#fff}',
    'interface User {\n  password: string;\n  token: Token;\n}',
    'mutation Login($password: String!) { login(password: $password) { token } }',
    '<label for="password">Password:</label><input type="password" name="password"><td>Token: </td>',
    '<input type="submit" name="change_password" value="Save"><meta name="keywords" content="a1b2c3d4e5f6g7h8i9">',
    'The password is wrong, and the token is missing. Send the Authorization: Bearer header with a session cookie.',
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) load("task-management-dashboard-widget")',
    'http://localhost:8080/users/@ann and mailto:ann@a.test',
    'Cookie: sid={{secret:1}}; lang=en\npassword={{secret:2}}&token=%7B%7Bsecret:3%7D%7D {"otp":{{secret:4}}}',
    'token={{secr… "password":"{{secret:1…',
  ])('leaves %j alone', (text) => {
    expect(new Vault([]).lens.text(text)).toBe(text);
  });
});

test.each([
  ['cookie', 'PHPSESSID=«abc»; lang=en-GB; tz=Europe/London; seen=1; x="«a b=c9»"; «a8f3k2j9x»'],
  ['Set-Cookie', 'sid=«s%3Aabc.def»; Expires=Wed, 21 Oct 2026 07:28:00 GMT; Domain=a.test'],
  ['Set-Cookie', 'sid=deleted; Max-Age=0'],
  ['Authorization', 'AWS4-HMAC-SHA256 «Credential=a/b, Signature=c»'],
  ['Authorization', 'Custom «abc»'],
  ['X-CSRF-Token', '«abc»'],
  ['X-CSRFToken', '«abc»'],
  ['apikey', '«abc»'],
  ['Ocp-Apim-Subscription-Key', '«abc»'],
  ['Location', '/cb?code=«abc123»&state=home'],
  ['Referer', 'https://a.test/reset?token=«abc»'],
  ['X-Anything', `«${JWT}»`],
  ['WWW-Authenticate', 'Bearer realm="shop", error="invalid_token"'],
  ['Access-Control-Allow-Headers', 'Authorization, X-CSRF-Token'],
  ['ETag', '"33a64df551425fcc55e4d42a148795d9"'],
])('header %s: %s', (name, example) => {
  const { input, expected } = marked(example);
  const { lens } = new Vault([]);
  const value = lens.headers([[name, input]])[0]?.[1];
  expect(blocks(value)).toBe(expected);
  expect(lens.text(`${name}: ${value}`)).toBe(`${name}: ${value}`);
});

test('a value in a URL or a form runs to the next separator, whatever it holds', () => {
  const { lens } = new Vault([]);
  expect(blocks(lens.url("https://a.test/?%70assword=it's(1)&a=1"))).toBe('https://a.test/?%70assword=█&a=1');
  expect(blocks(lens.body(message('user%5Bpassword%5D=a "b" #c&a=1', { 'Content-Type': FORM })))).toBe(
    'user%5Bpassword%5D=█&a=1',
  );
});

test('a binary body has no text', () => {
  expect(new Vault([]).lens.body(message('password=x', { 'Content-Type': 'image/png' }))).toBeUndefined();
});
