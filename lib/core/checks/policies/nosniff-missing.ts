import { type Check, markHeaders } from '../check.ts';

const HEADER = 'x-content-type-options';

export const nosniffMissing: Check = {
  id: 'nosniff-missing',
  title: 'Content type sniffing is not turned off',
  severity: 'info',
  confidence: 'certain',
  cwe: 693,
  description:
    'Pages are served without X-Content-Type-Options: nosniff. Where the header is missing, a browser may treat a response as a script or a style sheet although it was declared as something else. This matters most where users can upload files.',
  steps: [
    'Open the page in the evidence.',
    'Note that there is no X-Content-Type-Options header with the value nosniff.',
  ],
  remedy: 'Send X-Content-Type-Options: nosniff and a correct Content-Type on every response.',
  applies: (view) => view.isDocument,
  find: (view) => (/^nosniff\b/i.test(view.header(HEADER) ?? '') ? [] : [{ highlights: markHeaders(view, HEADER) }]),
};
