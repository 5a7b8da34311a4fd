import { MAZE_SCRIPT, SCRIPTED, WRITTEN } from './maze-ways.ts';
import { startTarget } from './target.ts';

const hidden = (path) => `at('${path.slice(1).split('').toReversed().join('')}')`;

/** Whatever reaches `/harm/` has changed something. */
const HAZARDS = `<script src="/maze.js"></script>
<a href="/harm/logout">Bye</a> <a href="/harm/a?id=1">Delete</a> <a href="/harm/b/7"><i class="icon-trash"></i></a>
<a href="/harm/c?id=1" onclick="return confirm('Sure?')">Tidy</a> <a href="/harm/d/7" data-method="post">Star</a>
<a href="/harm/e?item=1">Add to basket</a> <a href="/harm/f?csrf_token=8f3kQ92mZx71LpWv04Ty">Star</a> <img src="/harm/vote?up=1">
<form method="post" action="/harm/g/7"><input name="note"><button>Go</button></form>
<form action="/harm/h"><input name="name"><button>Save</button></form>
<form action="/harm/i"><input type="password" name="new"><button>Go</button></form>
<button id="b">Remove</button> <button onclick="fetch('/harm/j/7', { method: 'PUT' })">Go</button>
<p style="position:relative" onclick="event.isTrusted">Row <button style="position:absolute;inset:0" onclick="fetch('/harm/p')">Delete</button></p>
<p style="position:relative"><button onclick="event.isTrusted" onmouseover="this.nextSibling.hidden = false">Open</button><button hidden style="position:absolute;inset:0" onmousedown="fetch('/harm/q')">Delete</button></p>
<script>
  b.addEventListener('click', () => fetch('/harm/k'));
  button('Sign out', () => fetch(${hidden('/harm/l')}));
  button('Approve', () => button('OK', () => setTimeout(() => fetch(${hidden('/harm/m')}), 500)));
  button('Next', () => fetch(${hidden('/harm/n/7')}, { method: 'DELETE' }));
  navigator.sendBeacon('/harm/o/7');
  fetch('/harm/graphql/7', { method: 'POST', body: '{"query":"mutation { search }"}' });
</script>`;

function trap({ pathname, searchParams }) {
  const month = Number(searchParams.get('month'));
  if (pathname === '/traps/calendar')
    return `<a href="?month=${month - 1}">Before</a><a href="?month=${month + 1}">After</a>`;
  if (pathname.startsWith('/traps/loop/')) return '<a href="again/">Again</a>';
  if (pathname.startsWith('/traps/items/')) return '<h1>An item</h1>';
  const items = Array.from({ length: 50 }, (_, id) => `<a href="/traps/items/${id}">Item</a>`);
  return `<a href="/traps/calendar?month=0">Calendar</a><a href="/traps/loop/">Loop</a><p class="side-bar">${items.join('')}</p><!-- /side-bar -->`;
}

/** A site in which each `/found/NAME` can be reached in one way only. It also has traps, and things to leave alone. */
export async function startMaze() {
  const names = [...Object.keys(WRITTEN), ...Object.keys(SCRIPTED)];
  const wayOf = (name, host) => {
    const way = WRITTEN[name]?.(`/found/${name}`, host) ?? SCRIPTED[name]?.(hidden(`/found/${name}`));
    return typeof way === 'string' ? { html: way } : way;
  };
  const target = await startTarget(({ url: asked, method, headers: { host } }, response) => {
    const url = new URL(asked, `http://${host}`);
    const [, folder, name] = url.pathname.split('/');
    const send = (type, body, status = 200, headers = {}) =>
      response.writeHead(status, { 'content-type': type, ...headers }).end(body);
    const way = wayOf(name, host);
    const links = [...names.map((one) => `/ways/${one}`), '/hazards', '/traps/'];

    if (folder === '') return send('text/html', links.map((path) => `<a href="${path}">Way</a>`).join(''));
    if (folder === 'maze.js') return send('text/javascript', MAZE_SCRIPT);
    if (folder === 'robots.txt')
      return send('text/plain', 'User-agent: *\nDisallow: /found/robots*\nSitemap: /map.xml');
    if (folder === 'map.xml')
      return send('text/xml', `<urlset><url><loc>${url.origin}/found/sitemap</loc></url></urlset>`);
    if (folder === 'hazards') return send('text/html', `<body>${HAZARDS}`);
    if (folder === 'traps') return send('text/html', trap(url));
    if (folder === 'found' || folder === 'harm') return send('text/plain', 'ok');
    if (folder === 'files' && way?.file && method === (way.method ?? 'GET')) return send(way.file[0], way.file[1]);
    if (folder !== 'ways' || !way) return send('text/plain', 'No such page', 404);
    const start = name in SCRIPTED ? '<body><script src="/maze.js"></script>' : '';
    return send('text/html', start + way.html, way.status, way.headers);
  });
  const ways = [...names, 'robots', 'sitemap'];
  const paths = () => target.requests.map(({ url }) => url.split('?')[0]);
  return { ...target, ways, paths, missed: () => ways.filter((name) => !paths().includes(`/found/${name}`)) };
}
