import { type Hit, inBody } from '../check.ts';
import { enforcedPolicies } from '../policies/csp.ts';
import { isCleartext } from '../reading/hosts.ts';
import type { Tag } from '../reading/markup.ts';
import { isScriptTag } from '../reading/outline.ts';
import type { View } from '../reading/view.ts';

function isStylesheet({ name, attributes }: Tag): boolean {
  return name === 'link' && /\bstylesheet\b/i.test(attributes.rel ?? '');
}

/** Whether what it loads can change the page or act in it. */
export function isActive(tag: Tag): boolean {
  return isScriptTag(tag) || isStylesheet(tag) || ['iframe', 'frame', 'object', 'embed'].includes(tag.name);
}

export function addressOf({ attributes }: Tag, view: View): URL | null {
  const address = attributes.src ?? attributes.href ?? attributes.data;
  return address ? view.resolve(address) : null;
}

export function isUpgraded(view: View): boolean {
  return view.once(enforcedPolicies).some((policy) => policy.has('upgrade-insecure-requests'));
}

export function isSecurePage(view: View): boolean {
  return view.isHttps && view.isDocument;
}

export function mixedContent(view: View, counts: (tag: Tag) => boolean): Hit[] {
  const insecure = view.outline.resources.filter((tag) => counts(tag) && isCleartext(addressOf(tag, view)));
  return insecure.length === 0 || isUpgraded(view) ? [] : insecure.flatMap(({ source }) => inBody(source));
}
