import { type Check, mark, markHeaders } from '../check.ts';

const KNOWN = /^(?:no-referrer(?:-when-downgrade)?|same-origin|(?:strict-)?origin(?:-when-cross-origin)?|unsafe-url)$/;

export const referrerLeak: Check = {
  id: 'referrer-leak',
  title: 'Referrer policy sends full addresses to other sites',
  severity: 'low',
  confidence: 'certain',
  cwe: 200,
  description:
    "The page sets a referrer policy that is weaker than the browser's default. Its whole address, with the path and query, goes to every other site that it links to or loads from.",
  steps: [
    'Open the page in the evidence.',
    'Follow a link to another HTTPS site, and read the Referer header of that request.',
  ],
  remedy: 'Use the policy strict-origin-when-cross-origin or a stricter one.',
  applies: (view) => view.isDocument,
  find(view) {
    // A meta element overrides the header, and the last policy that the browser knows is the one that counts.
    const meta = view.outline.metas.findLast(({ attributes }) => attributes.name?.toLowerCase() === 'referrer');
    const names = [...view.headers('referrer-policy'), meta?.attributes.content ?? ''].join().toLowerCase().split(',');
    const policy = names.map((name) => name.trim()).findLast((name) => KNOWN.test(name));
    if (policy !== 'unsafe-url' && policy !== 'no-referrer-when-downgrade') return [];
    return [
      {
        ...(policy !== 'unsafe-url' && { severity: 'info' }),
        highlights: meta ? mark('response.body', meta.source) : markHeaders(view, 'referrer-policy'),
      },
    ];
  },
};
