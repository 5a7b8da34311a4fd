import { html, json, page, script, testCheck } from './builders.ts';

const TRACES = {
  Python: 'File "/srv/app.py", line 3, in run',
  Java: 'at com.acme.Shop.pay(Shop.java:41)',
  '.NET': 'at Shop.Pay(Int32 id) in C:\\src\\Shop.cs:line 41',
  'Node.js': '<br> &nbsp; &nbsp;at Layer.handle [as handle_request] (/srv/layer.js:95:5)',
  PHP: '#0 /var/www/index.php(12): pay()',
  Ruby: "app/shop.rb:12:in `pay'",
  Go: 'goroutine 1 [running]:',
};
const WARNING = '<b>Warning</b>:  Undefined variable in <b>/var/www/a.php</b> on line <b>3</b>';

testCheck('stack-trace', {
  flags: {
    ...Object.fromEntries(Object.entries(TRACES).map(([name, trace]) => [name, page(trace, { status: 500 })])),
    'a JSON error with a 200': json({ error: 'Failed', stack: TRACES.Python }),
    'a warning within a page': page(WARNING),
    'an error page with a 200': { body: html(TRACES.Java, 'Server Error') },
  },
  passes: {
    documentation: { body: html(`<pre>${TRACES.Java}\n${WARNING.replaceAll('<', '&lt;')}</pre>`, 'Error handling') },
    'an article named Error': { url: '/wiki/Error', body: html(TRACES.Java, 'Error') },
    "a tracker's API": json({ title: 'Crash', body: TRACES.Java }),
    'a log file': { url: '/build.log', type: 'text/plain', body: TRACES.Java },
    'an echo': page(TRACES.Java, { status: 400, url: `/?q=${encodeURIComponent(TRACES.Java)}` }),
    'a plain error': page('Failed at 10:41:07', { status: 500 }),
  },
});

const SQL = 'You have an error in your SQL syntax';
testCheck('database-error', {
  flags: { MySQL: page(SQL, { status: 500 }), SQLite: json({ error: 'SQLITE_ERROR: no such table' }) },
  passes: { 'a forum': page(SQL) },
});

testCheck('debug-page', {
  flags: { phpinfo: { body: html('<td class="e">System</td>', 'PHP 8.2.1 - phpinfo()') } },
  passes: { 'its manual': { body: html('Prints the settings.', 'phpinfo()') } },
});

const listing = (title, url) => ({ url, body: html('<a href="a.zip">a.zip</a>', title) });
testCheck('directory-listing', {
  flags: {
    Apache: listing('Index of /my files', '/my%20files/'),
    Python: listing('Directory listing for /', '/'),
    Tomcat: listing('Directory Listing For [/up/]', '/app/up/'),
  },
  passes: { 'an article': listing('Index of /etc', '/wiki/42'), 'a glossary': listing('Index of terms', '/') },
});

const MAP = { version: 3, mappings: 'AAAA', sources: ['a.ts'] };
testCheck('source-map-served', {
  flags: { sources: json({ ...MAP, sourcesContent: ['let a'] }, { url: '/app.js.map' }) },
  passes: { 'no sources': json(MAP, { url: '/app.js.map' }), 'a start page': { url: '/app.js.map' } },
});

const NAMED = 'run();\n//# sourceMappingURL=app.js.map\n';
testCheck('source-map-named', {
  flags: { 'a comment': script(NAMED), 'a header': script('run()', { headers: { SourceMap: '/a.map' } }) },
  passes: {
    'a library': script(NAMED, { url: '/js/jquery-3.7.min.js' }),
    'a string': script('a+="\\n//# sourceMappingURL="+b'),
  },
});

const file = (url, body) => ({ url, type: 'text/plain', body });
testCheck('internal-file-exposed', {
  flags: { Git: file('/.git/HEAD', 'ref: refs/heads/main'), settings: file('/.env', '# local\nAPP_KEY=abc') },
  passes: {
    'a start page': { url: '/.env' },
    'a code host': file('/ann/app/raw/main/.env', 'APP_KEY=abc'),
    'a template': file('/.env.example', 'APP_KEY='),
  },
});

testCheck('software-version', {
  flags: { nginx: { headers: { server: 'nginx/1.18.0' } }, PHP: { headers: { 'X-Powered-By': 'PHP/8.2' } } },
  passes: {
    'a name alone': { headers: { Server: 'nginx', 'X-Powered-By': 'Express' } },
    'a constant': { headers: { Server: 'awselb/2.0' } },
  },
});

testCheck('graphql-introspection', {
  flags: { 'a schema': json({ data: { __schema: { types: [] } } }) },
  passes: { 'a refusal': json({ errors: [{ message: 'Cannot query __schema' }] }) },
});
