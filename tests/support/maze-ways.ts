/* Each way is given the address that it must lead to, and gives the page that does so. */

const page = (html, more = {}) => ({ html, ...more });
const script = (code) => `<script>${code}</script>`;

/** Ways that can be read from a response. */
export const WRITTEN = {
  anchor: (to) => `<a href="${to}">On</a>`,
  relative: (to) => `<a href="..${to}">On</a>`,
  'scheme-relative': (to, host) => `<a href="//${host}${to}">On</a>`,
  entities: (to) => `<A HREF=${to.replaceAll('/', '&#47;')}>On</A>`,
  ping: (to) => `<a href="/" ping="/ ${to}">On</a>`,
  area: (to) => `<map name="m"><area href="${to}" alt="On"></map>`,
  base: (to) => `<base href="/found/"><a href="${to.slice(7)}">On</a>`,
  image: (to) => `<img src="${to}">`,
  srcset: (to) => `<picture><source srcset="/ 1x, ${to} 2x"></picture>`,
  longdesc: (to) => `<img longdesc="${to}">`,
  background: (to) => `<table background="${to}"></table>`,
  poster: (to) => `<video poster="${to}"></video>`,
  track: (to) => `<video><track src="${to}"></video>`,
  object: (to) => `<object data="${to}"></object>`,
  param: (to) => `<object><param name="movie" value="${to}"></object>`,
  applet: (to) => `<applet archive="${to}"></applet>`,
  cite: (to) => `<blockquote cite="${to}">Said</blockquote>`,
  frame: (to) => `<frameset><frame src="${to}"></frameset>`,
  srcdoc: (to) => `<iframe srcdoc="<a href='${to}'>On</a>"></iframe>`,
  'data-url': (to) => `<img src="data:image/svg+xml;base64,${btoa(`<svg><image href="${to}"/></svg>`)}">`,
  svg: (to) => `<svg><a xlink:href="${to}"><text>On</text></a></svg>`,
  'link-tag': (to) => `<link rel="alternate" href="${to}">`,
  doctype: (to, host) => `<!DOCTYPE html SYSTEM "http://${host}${to}">`,
  'meta-refresh': (to) => `<meta http-equiv="Refresh" content="60; URL='${to}'">`,
  'meta-policy': (to) => `<meta http-equiv="Content-Security-Policy" content="img-src *; report-uri ${to}">`,
  comment: (to) => `<!-- The old page is at ${to}. -->`,
  'commented-markup': (to) => `<!--[if IE]><a href="${to}">On</a><![endif]-->`,
  noscript: (to) => `<noscript><a href="${to}">On</a></noscript>`,
  template: (to) => `<template><a href="${to}">On</a></template>`,
  prose: (to, host) => `<p>See http://${host}${to}, please.</p>`,
  'data-attribute': (to) => `<div data-next="${to}"></div>`,
  'style-attribute': (to) => `<p style="background: url('${to}')"></p>`,
  'style-import': (to) => `<style>@import "${to}";</style>`,
  stylesheet: (to) =>
    page('<link rel="stylesheet" href="/files/stylesheet">', { file: ['text/css', `@font-face{src:url(${to})}`] }),
  manifest: (to) =>
    page('<link rel="manifest" href="/files/manifest">', {
      file: ['application/manifest+json', JSON.stringify({ start_url: to })],
    }),
  feed: (to, host) =>
    page('<a href="/files/feed">Feed</a>', {
      file: ['application/rss+xml', `<rss><link>http://${host}${to}</link></rss>`],
    }),
  'link-header': (to) => page('', { headers: { link: `<${to}>; rel="next"` } }),
  'refresh-header': (to) => page('', { headers: { refresh: `99; url=${to}` } }),
  'location-header': (to) => page('', { status: 302, headers: { location: to } }),
  'content-location': (to) => page('', { headers: { 'content-location': to } }),
  'policy-header': (to) => page('', { headers: { 'content-security-policy': `img-src *; report-uri ${to}` } }),
  'script-string': (to) => script(`function never() { return "${to}"; }`),
  'script-comment': (to) => script(`// was ${to}`),
  concatenation: (to) => script(`const root = "/fou"; function never() { return root + "nd" + '${to.slice(6)}'; }`),
  appended: (to) => script(`function never() { let url = "/fou"; url += "nd"; url += "${to.slice(6)}"; fetch(url); }`),
  joined: (to) => script(`function never() { fetch([location.origin, "found", "${to.slice(7)}"].join("/")); }`),
  'template-string': (to) => script(`const root = "/found"; function never() { return \`\${root}${to.slice(6)}\`; }`),
  'route-table': (to) => script(`const routes = [{ path: "${to.slice(1)}", component: 0 }];`),
  'named-button': (to) =>
    `<form action="${to}"><input name="id"><input type="submit" name="Submit" value="Submit"></form>`,
  'post-form': (to) => `<form method="post" action="${to}"><input name="note"><button>Go</button></form>`,
};

/** Ways that only a running page shows. `to` is an expression that no reader of the source can work out. */
export const SCRIPTED = {
  'built-link': (to) => script(`link(${to})`),
  'on-load': (to) => script(`fetch(${to})`),
  leaves: (to) => script(`location.replace(${to})`),
  timer: (to) => script(`setTimeout(() => location.href = ${to}, 9000)`),
  countdown: (to) => script(`let left = 3; setInterval(() => --left || link(${to}), 4000)`),
  popup: (to) => `<button onclick="window.open(${to})">Open</button>`,
  'script-url': (to) => `<a href="javascript:void fetch(${to})">On</a>`,
  listener: (to) => `<div id="d">On</div>${script(`d.addEventListener('click', () => location.assign(${to}))`)}`,
  delegated: (to) =>
    `<span style="cursor:pointer" id="d">On</span>${script(`document.addEventListener('click', (e) => e.target === d && fetch(${to}))`)}`,
  'double-click': (to) => `<p ondblclick="fetch(${to})">On</p>`,
  'right-click': (to) => `<p oncontextmenu="link(${to})">On</p>`,
  hover: (to) => `<p onmouseenter="link(${to})">On</p>`,
  'real-click': (to) =>
    `<p style="height:3000px"></p><button onclick="event.isTrusted && fetch(${to})"><b>On</b></button>`,
  'real-hover': (to) => `<p onmouseenter="event.isTrusted && link(${to})">On</p>`,
  focus: (to) => `<input onfocus="link(${to})">`,
  enter: (to) => `<input onkeydown="event.key === 'Enter' && this.value && fetch(${to})">`,
  shortcut: (to) => script(`addEventListener('keydown', (e) => e.key === 'g' && link(${to}))`),
  choice: (to) => `<select onchange="this.value === 'c' && fetch(${to})"><option>a<option>b<option>c</select>`,
  'long-press': (to) => `<p onmousedown="t = setTimeout(() => fetch(${to}), 800)" onmouseup="clearTimeout(t)">On</p>`,
  dragging: (to) => `<p draggable="true">This</p><p ondrop="fetch(${to})">Here</p>`,
  scrolling: (to) => `<p style="height:9000px"></p>${script(`onscroll = () => scrollY > 4000 && link(${to})`)}`,
  'in-view': (to) =>
    `<p style="margin-top:9000px" id="d">End</p>${script(`new IntersectionObserver(([e]) => e.isIntersecting && link(${to})).observe(d)`)}`,
  details: (to) => `<details ontoggle="link(${to})"><summary>More</summary></details>`,
  'menu-in-menu': (to) => script(`button('File', () => button('Recent', () => button('First', () => fetch(${to}))))`),
  'second-click': (to) => `<button onclick="this.onclick = () => fetch(${to})">On</button>`,
  'load-more': (to) =>
    script(
      `let n = 0; button('More', () => ++n < 3 ? document.body.append(document.createElement('hr')) : link(${to}))`,
    ),
  'swapped-view': (to) =>
    script(`button('One', () => document.body.replaceChildren()); button('Two', () => fetch(${to}))`),
  'shadow-root': (to) =>
    `<p id="d"></p>${script(`button('On', () => fetch(${to}), d.attachShadow({ mode: 'closed' }))`)}`,
  'inner-frame': (to) =>
    page('<iframe src="/files/inner-frame"></iframe>', {
      file: ['text/html', `<script src="/maze.js"></script><p onclick="fetch(${to})">On</p>`],
    }),
  'push-state': (to) => script(`button('On', () => history.pushState(0, '', ${to}))`),
  'hash-route': (to) => `<a href="#/next">On</a>${script(`location.hash === '#/next' && fetch(${to})`)}`,
  'hash-bang': (to) => `<a href="#!next">On</a>${script(`location.hash === '#!next' && fetch(${to})`)}`,
  'hash-change': (to) => `<a href="#next">On</a>${script(`onhashchange = () => link(${to})`)}`,
  'hash-table': (to) =>
    `<a href="#/home">Home</a>${script(`const routes = [{ path: 'hidden' }]; location.hash === '#/' + routes[0].path && fetch(${to})`)}`,
  'after-fetch': (to) =>
    page(script(`fetch('/files/after-fetch').then(() => button('On', () => fetch(${to})))`), {
      file: ['text/plain', 'ok'],
    }),
  'lazy-module': (to) =>
    page(script(`button('On', () => import(at('selif') + '/lazy-module'))`), {
      file: ['text/javascript', `link(${to})`],
    }),
  worker: (to) =>
    page(script(`new Worker('/files/worker')`), {
      file: ['text/javascript', `const at = (text) => '/' + [...text].reverse().join(''); fetch(${to})`],
    }),
  'valid-form': (to) =>
    `<form id="f"><input type="email" name="e" required><input name="zip" pattern="[0-9]{5}" required><input type="checkbox" name="c" required>
     <select name="s" required><option value="">-<option>x</select><button>Go</button></form>${script(`f.onsubmit = () => { if (f.checkValidity()) f.action = ${to}; }`)}`,
  'second-button': (to) =>
    `<form action="/"><button>One</button><button id="b">Two</button></form>${script(`b.onclick = () => { b.formAction = ${to}; }`)}`,
  wizard: (to) =>
    `<form id="f"><input name="a" required><button>Next</button></form>${script(`f.onsubmit = () => { if (f.a.value) button('Finish', () => fetch(${to})); return false; }`)}`,
  'search-post': (to) =>
    page('<form method="post" action="/files/search-post/search"><input name="q"><button>Search</button></form>', {
      file: ['text/html', `<a href="/found/search-post">${to.length}</a>`],
      method: 'POST',
    }),
  graphql: (to) =>
    page(
      script(
        `fetch('/files/graphql', { method: 'POST', body: '{"query":"{ me }"}' }).then((r) => r.ok && link(${to}))`,
      ),
      { file: ['application/json', '{}'], method: 'POST' },
    ),
};

export const MAZE_SCRIPT = `
const at = (text) => '/' + [...text].reverse().join('');
const make = (tag, more, parent = document.body) => parent.appendChild(Object.assign(document.createElement(tag), more));
const link = (href) => make('a', { href, textContent: 'On' });
const button = (textContent, act, parent) => make('button', { textContent }, parent).addEventListener('click', act);
`;
