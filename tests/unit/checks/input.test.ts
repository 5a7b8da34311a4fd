import { json, page, RANDOM, SIGNED_IN, testCheck } from './builders.ts';

const setting = (attribute) => ({ headers: { 'Set-Cookie': `session=${RANDOM}; ${attribute}` } });
const FORM = '<form method="post" action="/email"><input name="email"></form>';
const shows = (content, attribute = 'SameSite=None') => [setting(attribute), page(content, { sent: SIGNED_IN })];
const withField = (field) => shows(FORM.replace('</form>', `${field}</form>`));

testCheck('form-no-csrf-token', {
  flags: {
    'SameSite=None': shows(FORM),
    'a delete button': shows('<form method=post action=/notes/4/delete><button></button></form>'),
    'no SameSite': shows(FORM, 'HttpOnly'),
    'a new password': withField('<input type=password name=new_password>'),
  },
  passes: {
    'SameSite=Lax': shows(FORM, 'SameSite=Lax'),
    'a cookie that was not seen being set': page(FORM, { sent: SIGNED_IN }),
    'nobody signed in': [setting(''), page(FORM)],
    'a token': withField('<input type=hidden name=_csrf value=a>'),
    'a token by another name': withField(`<input type=hidden name=k value=${RANDOM}>`),
    'the present password': withField('<input type=password name=old><input type=password name=new>'),
    'a token for scripts': shows(`<meta name="csrf-token" content="a">${FORM}`),
    GET: shows(FORM.replace('post', 'get')),
    'a search': shows(FORM.replace('"email"', '"q"')),
    'a button that opens an editor': shows('<form method=post><input type=hidden name=do value=edit></form>'),
    'signing out': shows(FORM.replace('/email', '/logout')),
    'another site': shows(FORM.replace('/email', 'https://pay.test/')),
  },
});

const reflects = (value, content, rest = {}) =>
  page(content.replace('%', value), { url: `/?q=${encodeURIComponent(value)}`, ...rest });
const TAG = '<i>marker</i>';

testCheck('reflected-input', {
  flags: {
    text: reflects(TAG, '<p>%</p>'),
    "the agent's marker": reflects('<probe>', '<p>%</p>', { source: 'agent' }),
    'an attribute': reflects('one" title="two', '<input value="%">'),
    'a string in a script': reflects("it's mine", "<script>q = '%'</script>"),
    'a path': page(TAG, { url: `/${encodeURIComponent(TAG)}`, status: 404 }),
  },
  passes: {
    'plain words': reflects('tents', '<p>%</p>'),
    encoded: reflects(TAG, '<p>&lt;i&gt;marker&lt;/i&gt;</p>'),
    'a text area': reflects(TAG, '<textarea>%</textarea>'),
    'a tag in quotes': reflects(TAG, '<input value="%"><script>q = "%"</script>'),
    'the other quote': reflects("it's mine", '<input value="%"><p>%</p>'),
    "the page's own markup": reflects('<div>', '<div></div>'),
    JSON: json({ q: TAG }, { url: `/?q=${TAG}` }),
    "an editor's preview": page(TAG, { form: `text=${encodeURIComponent(TAG)}` }),
  },
});

const redirects = (next, Location = next) => ({
  url: `/go?next=${encodeURIComponent(next)}`,
  status: 302,
  headers: { Location },
});
testCheck('open-redirect', {
  flags: { 'a made-up site': redirects('https://example.org/'), 'no scheme': redirects('//evil.test') },
  passes: {
    'a path': redirects('/home'),
    'a partner': redirects('https://partner.test/'),
    'passed on': redirects('https://evil.test', '/in?next=https://evil.test'),
  },
});
