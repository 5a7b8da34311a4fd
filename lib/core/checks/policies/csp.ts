import { type Check, type Hit, mark, markHeaders } from '../check.ts';
import type { Tag } from '../reading/markup.ts';
import type { View } from '../reading/view.ts';

/** Each directive's sources, in lower case. */
type Policy = Map<string, string[]>;

export function parsePolicies(values: readonly string[]): Policy[] {
  const policies = values.flatMap((value) => value.toLowerCase().split(',')).filter((text) => text.trim() !== '');
  return policies.map((text) => {
    const policy: Policy = new Map();
    for (const directive of text.split(';')) {
      const [name = '', ...sources] = directive.trim().split(/\s+/);
      if (!policy.has(name)) policy.set(name, sources);
    }
    return policy;
  });
}

function metaTags({ outline }: View): Tag[] {
  return outline.metas.filter(
    ({ attributes }) => attributes['http-equiv']?.toLowerCase() === 'content-security-policy',
  );
}

/** From headers and from `meta` elements. A browser enforces them all. */
export function enforcedPolicies(view: View): Policy[] {
  const metas = metaTags(view).map(({ attributes }) => attributes.content ?? '');
  return parsePolicies([...view.headers('content-security-policy'), ...metas]);
}

/** The source lists that govern scripts, one for each policy that has any. */
export function scriptSources(view: View, directive = 'script-src-elem'): string[][] {
  return view.once(enforcedPolicies).flatMap((policy) => {
    if (policy.get('sandbox')?.includes('allow-scripts') === false) return [[]];
    const sources = policy.get(directive) ?? policy.get('script-src') ?? policy.get('default-src');
    return sources ? [sources] : [];
  });
}

export function policyHit(view: View): Hit {
  const metas = metaTags(view).map(({ source }) => source);
  return { highlights: [...markHeaders(view, 'content-security-policy'), ...mark('response.body', ...metas)] };
}

/** The logic of a check for a weakness in script sources. It counts only if every policy on the page shares it. */
export function scriptSourcesWhere(
  isWeak: (sources: string[]) => boolean,
  directive?: string,
): Pick<Check, 'applies' | 'find'> {
  return {
    applies: (view) => view.isDocument && scriptSources(view, directive).length > 0,
    find: (view) => (scriptSources(view, directive).every(isWeak) ? [policyHit(view)] : []),
  };
}

export function isAnyHost(source: string): boolean {
  return /^(?:https?:|(?:https?:\/\/)?\*(?::(?:\*|\d+))?)$/.test(source);
}
