import { type Check, inBody } from '../check.ts';
import { actionOf } from '../input/forms.ts';
import { isCleartext } from '../reading/hosts.ts';
import { isSecurePage, isUpgraded } from './resources.ts';

export const formInsecureAction: Check = {
  id: 'form-insecure-action',
  title: 'HTTPS page submits a form over HTTP',
  severity: 'medium',
  confidence: 'certain',
  cwe: 319,
  description:
    'A form on an HTTPS page is sent to a plain HTTP address. What the user enters crosses the network unencrypted, although the page looked secure.',
  steps: ['Open the page in the evidence.', "Note that the highlighted form's action is an http: address."],
  remedy: 'Send every form to an HTTPS address.',
  applies: isSecurePage,
  find: (view) =>
    view.outline.forms
      .filter((form) => isCleartext(actionOf(form, view)) && !isUpgraded(view))
      .flatMap(({ tag }) => inBody(tag.source)),
};
