import { type Check, mark } from '../check.ts';
import { isCleartext } from '../reading/hosts.ts';
import { isPasswordField } from '../reading/outline.ts';
import { otherPage } from '../retest.ts';

export const passwordOverHttp: Check = {
  id: 'password-over-http',
  title: 'Password form served over HTTP',
  severity: 'medium',
  confidence: 'certain',
  cwe: 319,
  description:
    'A page that asks for a password is served without encryption. An attacker on the network can read the password as it is sent, or change the page so that it goes elsewhere.',
  steps: [
    'Open the page in the evidence.',
    'Note that its address begins with http: and that it has a password field.',
  ],
  remedy: 'Serve the whole application over HTTPS, redirect HTTP to it, and turn on HTTP Strict Transport Security.',
  applies: (view) => view.isPage && isCleartext(view.url),
  find: ({ outline }) =>
    outline.hasPasswordField
      ? [
          {
            highlights: mark(
              'response.body',
              outline.forms.flatMap(({ fields }) => fields).find(isPasswordField)?.source,
            ),
          },
        ]
      : [],
  doubt: (original, fresh) =>
    /^https:/i.test(fresh.header('location') ?? '') ? undefined : otherPage(original, fresh),
};
