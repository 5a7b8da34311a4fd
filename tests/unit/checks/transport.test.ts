import { page, RANDOM, SIGNED_IN, testCheck } from './builders.ts';

const HTTP = { url: 'http://app.site.test/' };
const LOOPBACK = { url: 'http://127.0.0.1:3000/' };
const SCRIPT = '<script src="http://cdn.test/a.js"></script>';

testCheck('mixed-active-content', {
  flags: {
    'a script': page(SCRIPT),
    'a style sheet under a base': page('<base href="http://cdn.test/"><link rel=stylesheet href=a.css>'),
  },
  passes: {
    'an HTTP page': page(SCRIPT, HTTP),
    'a comment': page(`<!--[if IE]>${SCRIPT}<![endif]-->`),
    links: page('<a href="http://a.test/?a=1">a</a><link rel="canonical" href="http://a.test/">'),
    'an upgrade': page(SCRIPT, { headers: { 'Content-Security-Policy': 'upgrade-insecure-requests' } }),
  },
});

testCheck('mixed-passive-content', {
  flags: { 'an image': page('<img src="http://cdn.test/a.png">') },
  passes: { 'a relative scheme': page('<img src="//cdn.test/a.png">') },
});

testCheck('form-insecure-action', {
  flags: { HTTP: page('<form action="http://app.site.test/pay"></form>') },
  passes: { 'a path': page('<form action="/pay"></form>') },
});

const LOGIN = '<form method=post><input type=password name=p></form>';
testCheck('password-over-http', {
  flags: { HTTP: page(LOGIN, HTTP) },
  passes: { HTTPS: page(LOGIN), loopback: page(LOGIN, LOOPBACK), 'no password': HTTP },
});

testCheck('session-over-http', {
  flags: { issued: { ...HTTP, headers: { 'Set-Cookie': `sid=${RANDOM}` } }, accepted: { ...HTTP, sent: SIGNED_IN } },
  passes: {
    loopback: { ...LOOPBACK, sent: SIGNED_IN },
    "the agent's choice": { ...HTTP, sent: SIGNED_IN, source: 'agent' },
  },
});

testCheck('script-no-integrity', {
  flags: { 'a fixed version': page('<script src="https://cdn.test/lib@1.2.3/a.js"></script>') },
  passes: {
    'a hash': page('<script src="https://cdn.test/lib@1.2.3/a.js" integrity="sha384-a"></script>'),
    'a changing script': page('<script src="https://pay.test/v3/"></script>'),
    'its own host': page('<script src="https://cdn.site.test/1.2.3/a.js"></script>'),
  },
});
