import { type Check, inBody } from '../check.ts';
import { isScripted, methodOf } from '../input/forms.ts';
import { type Form, isPasswordField } from '../reading/outline.ts';

function sendsPasswordInUrl(form: Form): boolean {
  // With neither a method nor an action, a form is nearly always sent by a script.
  const method = methodOf(form) ?? (form.tag.attributes.action ? 'get' : undefined);
  if (method !== 'get' || isScripted(form) || form.fields.some(({ attributes }) => attributes.formmethod)) return false;
  return form.fields.some((field) => isPasswordField(field) && field.attributes.name);
}

export const passwordFormGet: Check = {
  id: 'password-form-get',
  title: 'Password form is submitted with GET',
  severity: 'medium',
  confidence: 'firm',
  cwe: 598,
  description:
    'A form with a password field is submitted with the GET method. The password becomes part of the address, and is kept in browser history and in the logs of servers and proxies.',
  steps: [
    'Open the page in the evidence.',
    'Submit the highlighted form, and read the address that the browser requests.',
  ],
  remedy: 'Submit the form with POST, and have the server refuse passwords in the query.',
  applies: (view) => view.isPage && view.outline.hasPasswordField,
  find: (view) => view.outline.forms.filter(sendsPasswordInUrl).flatMap(({ tag }) => inBody(tag.source)),
};
