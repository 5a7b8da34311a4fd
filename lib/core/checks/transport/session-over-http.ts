import { type Check, mark } from '../check.ts';
import { isCleartext } from '../reading/hosts.ts';

export const sessionOverHttp: Check = {
  id: 'session-over-http',
  title: 'Session or credentials carried over HTTP',
  severity: 'medium',
  confidence: 'firm',
  cwe: 319,
  description:
    'The application issues or accepts a session cookie or an Authorization header over plain HTTP. Anyone who can observe the network can copy it and act as that user.',
  steps: [
    'Send the request in the evidence.',
    'Note that its address begins with http: and that the highlighted credential crosses the network unencrypted.',
  ],
  remedy:
    'Serve the whole application over HTTPS, redirect HTTP to it, mark cookies Secure, and turn on HTTP Strict Transport Security.',
  applies: (view) => isCleartext(view.url),
  find(view) {
    const sent =
      view.isOrganic && view.succeeded ? [view.requestHeader('authorization'), view.sentSessionCookies[0]?.value] : [];
    const issued = view.sessionCookies.filter(({ secure }) => !secure).map(({ line }) => line);
    const highlights = [...mark('response.headers', ...issued), ...mark('request.headers', ...sent)];
    return highlights.length > 0 ? [{ highlights }] : [];
  },
  doubt: (_, fresh) =>
    /^https:/i.test(fresh.header('location') ?? '')
      ? undefined
      : 'The request was not redirected to HTTPS. Browse the application again to see what it sends now.',
};
