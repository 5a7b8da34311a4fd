import { type Check, inBody } from '../check.ts';
import { isSameSite } from '../reading/hosts.ts';
import { isScriptTag } from '../reading/outline.ts';
import { addressOf } from './resources.ts';

/** Tag managers and payment scripts change under one address by design, so they cannot have a hash. */
const VERSIONED = /[/@-]v?\d{1,4}\.\d{1,4}\.\d{1,4}/;

export const scriptNoIntegrity: Check = {
  id: 'script-no-integrity',
  title: 'Third-party script without an integrity check',
  severity: 'low',
  confidence: 'certain',
  cwe: 353,
  description:
    "A page loads a fixed version of a script from another party's host without Subresource Integrity. If that host is compromised, the code that it serves runs with full access to the page.",
  steps: ['Open the page in the evidence.', 'Note that the highlighted script element has no integrity attribute.'],
  remedy: 'Add integrity and crossorigin attributes to the element, or serve the script from your own host.',
  applies: (view) => view.isPage,
  find: (view) =>
    view.outline.resources.flatMap((tag) => {
      const address = isScriptTag(tag) && !tag.attributes.integrity ? addressOf(tag, view) : null;
      return address && VERSIONED.test(address.pathname) && !isSameSite(address, view.url) ? inBody(tag.source) : [];
    }),
};
