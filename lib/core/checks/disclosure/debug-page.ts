import { type Check, inBody } from '../check.ts';
import { notHandled, notWithdrawn } from '../retest.ts';

/** Each sign is the page's own markup, which an article about it would have escaped. */
const PAGES = [
  { name: 'phpinfo', title: /^(?:PHP \S{1,40} - )?phpinfo\(\)$/, sign: '<td class="e">' },
  { name: 'Django', title: /\sat \//, sign: '<code>DEBUG = True</code>' },
  { name: 'Werkzeug', title: /Werkzeug Debugger$/, sign: '?__debugger__=yes' },
  { name: 'Rails', title: /^Action Controller: Exception caught$/, sign: '<code>Rails.root:' },
  { name: 'Symfony', title: /^Symfony Profiler$/, sign: 'id="collector-content"' },
  { name: 'Apache status', title: /^Apache Status$/, sign: '<h1>Apache Server Status for' },
];

export const debugPage: Check = {
  id: 'debug-page',
  title: 'Debug page is reachable',
  severity: 'medium',
  confidence: 'firm',
  cwe: 489,
  judgesProbes: true,
  description:
    "The application serves a framework's debug or diagnostic page. Such pages show configuration, environment variables, routes or source code, and some can run code on the server.",
  steps: ['Send the request in the evidence.', 'Note that the response is a diagnostic page.'],
  remedy: 'Turn off debug mode and remove diagnostic pages in production. Change any secret that the page showed.',
  applies: (view) => view.kind === 'html' && !view.isHostedFile,
  find(view) {
    const found = PAGES.find(({ title, sign }) => title.test(view.outline.title) && view.content.text.includes(sign));
    return found ? inBody(found.sign, found.name) : [];
  },
  doubt: (original, fresh) => (original.succeeded ? notWithdrawn(original, fresh) : notHandled(original, fresh)),
};
