import { expect, test } from 'vitest';
import { breakoutsIn } from '../../../lib/core/scan/script/breakouts.ts';
import { SPECIALS } from '../../../lib/core/scan/subject.ts';
import { escape } from './rig.ts';

const planted = { base: 'a', marker: 'zqabcdefg', specials: SPECIALS };
const raw = `a${planted.marker}${SPECIALS}`;
const noTags = raw.replace(/[<>]/g, escape);
const first = (html) => breakoutsIn(html, planted)[0]?.write('RUN');

test.each([
  [`<p>${raw}</p>`, '<img src onerror=RUN>'],
  [`<title>${raw}</title>`, '</title><img src onerror=RUN>'],
  [`<noscript><p>${raw}</p></noscript>`, '</noscript><img src onerror=RUN>'],
  [`<!-- ${raw} -->`, '--><img src onerror=RUN>'],
  [`<input value="${raw}">`, '"><img src onerror=RUN>'],
  [`<input value='${noTags}'>`, "x' onmouseover=RUN x='"],
  [`<input value=${escape(raw)}>`, 'x onmouseover=RUN x='],
  [`<a href="${escape(raw)}">`, 'javascript:RUN'],
  [`<object data="${escape(raw)}">`, 'data:text/html,<script>RUN</script>'],
  [`<a onclick="go('${escape(raw)}')">`, "'-RUN-'"],
  [`<script>q = "${raw}"</script>`, '</script><img src onerror=RUN>'],
  [`<script>// it's\nq = '${noTags}'</script>`, "'-RUN-'"],
  [`<script>q = "${noTags.replaceAll('"', '\\"')}"</script>`, '\\"-RUN//'],
  [`<script>q = \`${escape(raw)}\`</script>`, '${RUN}'],
  [`<script>eval("${escape(raw)}")</script>`, 'RUN'],
  [`<script>q = ${escape(raw)}</script>`, 'RUN'],
])('%s is left by %s', (html, expected) => {
  expect(first(html)).toBe(expected);
});

test('code for an echo in capitals has no letters', () => {
  const [breakout] = breakoutsIn(`<p>${raw.toUpperCase()}</p>`, planted);
  expect(breakout.write('f(1)')).toBe('<img src onerror=&#102;(1)>');
});

test.each([
  `<p>${escape(raw)}</p>`,
  `<input value="${escape(raw)}">`,
  `<a href="/find?q=${encodeURIComponent(raw)}">`,
  `<script>q = ${JSON.stringify(raw).replaceAll('<', '\\u003c')}</script>`,
])('%s is worth no request', (html) => {
  expect(first(html)).toBeUndefined();
});
