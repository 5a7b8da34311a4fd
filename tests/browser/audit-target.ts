import { startTarget } from '../support/target.ts';

const escape = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const noTags = (text) => text.replace(/[<>]/g, escape);
const script = (code) => `<p id="out"></p><script>${code}</script>`;

/** Pages by path. Each gets the value of `v`. */
export const OPEN = {
  '/title': (v) => `<title>${v}</title>`,
  '/attribute': (v) => `<input value="${noTags(v)}">`,
  '/link': (v) => `<a href="${escape(v)}">Back</a>`,
  '/object': (v) => `<object data="${escape(v)}"></object>`,
  '/capitals': (v) => `<h1>${v.toUpperCase()}</h1>`,
  '/handler': (v) => `<button onclick="String('${escape(v)}')">Go</button>`,
  '/string': (v) => script(`let v = '${noTags(v)}'`),
  '/policy': (v) => `<meta http-equiv="Content-Security-Policy" content="script-src 'none'"><p>${v}</p>`,
  '/filtered': (v) => `<p>${v.replace(/ on\w+=/g, ' x=')}</p>`,
  '/write': () => `<select>${script(`document.write('<option>' + decodeURI(location.search.slice(3)))`)}</select>`,
  '/evaluate': () => script(`eval("'" + decodeURIComponent(location.hash.slice(1)) + "'")`),
  '/message': () => script(`addEventListener('message', ({ data }) => { out.innerHTML = data; })`),
  '/order': () => script(`onmessage = ({ data }) => { if (data.kind === 'show') out.innerHTML = data.html; }`),
  '/leave': () =>
    script(`const to = new URLSearchParams(location.search).get('to'); if (/^http/.test(to)) location = to`),
};

export const CLOSED = {
  '/escaped': (v) => `<p title="${escape(v)}">${escape(v)}</p>`,
  '/hidden': (v) => `<input type="hidden" value="${noTags(v)}">`,
  '/cleaned': (v) => `<p>${v.replace(/\bon\w+=|script/g, 'x')}</p>`,
  '/text': () => script(`out.innerHTML = ''; out.textContent = decodeURIComponent(location.hash + location.search)`),
  '/own-message': () => script(`onmessage = (event) => { if (event.origin === origin) out.innerHTML = event.data; }`),
};

/** Those pages, and an account whose forms take each token once. */
export async function startAuditTarget() {
  const state = {
    fixed: false,
    session: '',
    token: '',
    motto: 'Onward',
    notes: [],
    saved: [],
    onRequest: async () => {},
  };
  const form = (action, field) => {
    state.token = crypto.randomUUID();
    return `<form method="post" action="${action}"><input type="hidden" name="csrf" value="${state.token}">${field}<button>Save</button></form>`;
  };

  function account({ method, headers, body }, { pathname, searchParams }) {
    if (pathname === '/login') {
      state.session = crypto.randomUUID();
      return [200, '<h1>Welcome</h1>', { 'set-cookie': `sid=${state.session}` }];
    }
    if (!headers.cookie?.includes(`sid=${state.session}`)) return [401, '<h1>Sign in</h1>'];
    if (pathname === '/account') return [200, `<h1>Your account</h1>${escape(searchParams.get('tab') ?? '')}`];
    if (pathname === '/card') return [200, `<p>${state.fixed ? escape(state.motto) : state.motto}</p>`];
    if (pathname === '/notes.json') return [200, JSON.stringify(state.notes), { 'content-type': 'application/json' }];
    if (pathname === '/notes' && method === 'GET')
      return [200, script(`fetch('/notes.json').then((r) => r.json()).then((all) => { out.innerHTML = all.at(-1); })`)];
    if (pathname === '/notes') return [200, String(state.notes.push(JSON.parse(body).text) > 0)];
    if (pathname === '/profile' && method === 'GET')
      return [200, form('/profile', '<input name="motto" value="Onward">')];
    if (pathname !== '/profile') return [404, 'Not found'];
    const fields = new URLSearchParams(body.toString());
    if (fields.get('csrf') !== state.token) return [403, 'Stale token'];
    Object.assign(state, { token: undefined, motto: fields.get('motto') ?? '' });
    state.saved.push(state.motto);
    return [303, '', { location: '/account' }];
  }

  const server = await startTarget(async (request, response) => {
    await state.onRequest(request);
    const url = new URL(request.url, 'http://target');
    const page = OPEN[url.pathname] ?? CLOSED[url.pathname];
    const value = url.searchParams.get('v') ?? '';
    const [status, body, headers] = page ? [200, page(state.fixed ? '' : value)] : account(request, url);
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  });
  return { ...server, state };
}
