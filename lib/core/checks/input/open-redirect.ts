import { type Check, markHeaders } from '../check.ts';
import { isMadeUp } from '../reading/hosts.ts';
import { notHandled } from '../retest.ts';
import { parametersOf } from './parameters.ts';

export const openRedirect: Check = {
  id: 'open-redirect',
  title: 'Redirect to an address from the request',
  severity: 'medium',
  confidence: 'firm',
  cwe: 601,
  description:
    'The application redirected to an unrelated site that a parameter of the request named. An attacker can send links that begin with this trusted host and end on a page of their own, for phishing or to steal tokens.',
  steps: [
    'Send the request in the evidence.',
    'Note that the Location header leads to the foreign address in the parameter.',
  ],
  remedy: 'Redirect only to paths on this site, or to addresses on a fixed list.',
  applies: (view) => view.response.status >= 300 && view.response.status < 400,
  find(view) {
    // A real site may be on the server's list. Only one that was made up shows that there is no list.
    const target = URL.parse(view.header('location') ?? '', view.url.href);
    if (!target || !isMadeUp(target, view.url)) return [];
    return view
      .once(parametersOf)
      .filter(({ value }) => URL.parse(value, view.url.href)?.host === target.host)
      .map(({ name }) => ({ subject: name, highlights: markHeaders(view, 'location') }));
  },
  doubt(original, fresh) {
    const location = fresh.header('location');
    if (location === undefined) return notHandled(original, fresh);
    return /(?:log|sign)[-_]?in/i.test(location) ? 'The request was sent to a sign-in page instead.' : undefined;
  },
};
