import type { Form } from '../reading/outline.ts';
import type { View } from '../reading/view.ts';

export function methodOf({ tag }: Form): string | undefined {
  return tag.attributes.method?.toLowerCase();
}

export function actionOf({ tag }: Form, view: View): URL | null {
  return tag.attributes.action ? view.resolve(tag.attributes.action) : view.url;
}

/** A script sends such a form, and how it does so cannot be read from the markup. */
export function isScripted({ tag: { attributes } }: Form): boolean {
  const hasHandler = Object.keys(attributes).some((name) => /submit|^(?:data-)?hx-|^data-remote$/.test(name));
  return hasHandler || /^(?:#|javascript:)/i.test(attributes.action ?? '');
}
