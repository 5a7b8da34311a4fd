import { z } from 'zod';
import type { ScopeRule } from '../engagement.ts';
import { errorMessage } from '../errors.ts';
import { parseIpRange } from './ip-range.ts';
import { DEFAULT_PORT } from './origin.ts';
import { formatMatchRule } from './pattern-rule.ts';
import { escapePattern } from './pattern.ts';
import { canonicalHost, isPublicSuffix, parsePlainRule } from './plain-rule.ts';
import type { Entry } from './preview.ts';

type Effect = ScopeRule['effect'];

const flag = z.union([z.boolean(), z.stringbool()]).nullish();
const field = z
  .union([z.string().trim(), z.number().transform(String)])
  .nullish()
  .transform((value) => value ?? '');

const burpRule = z.object({
  enabled: flag,
  prefix: field,
  include_subdomains: flag,
  protocol: field.transform((name) => name.toLowerCase()).pipe(z.enum(['', 'any', 'http', 'https'])),
  host: field,
  port: field,
  file: field,
});
type BurpRule = z.infer<typeof burpRule>;

/** A field that went unread could be the one that narrows an include. Passing over it in an exclusion is safe. */
const RULE_SCHEMAS = { include: burpRule.strict(), exclude: burpRule };

const ruleList = z.array(z.unknown()).nullish();
const burpOptions = z.object({ target: z.object({ scope: z.object({ include: ruleList, exclude: ruleList }) }) });

export function* readBurpOptions(text: string): Generator<Entry> {
  const options = burpOptions.safeParse(parseJson(text));
  if (!options.success) {
    throw new Error("This JSON has no lists at target.scope. In Burp, save the settings from Target's scope page.");
  }
  for (const effect of ['include', 'exclude'] as const) {
    for (const item of options.data.target.scope[effect] ?? []) yield* readRule(effect, item);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`The JSON cannot be read: ${errorMessage(error)}. Save it from Burp again.`, { cause: error });
  }
}

function readRule(effect: Effect, item: unknown): Entry[] {
  const { data: rule, error } = RULE_SCHEMAS[effect].safeParse(item);
  if (!rule) {
    const causes = error.issues.map((issue) => [...issue.path, issue.message].join(': '));
    return [{ text: describe(item), effect, reason: `This is not a Burp scope rule (${causes.join('; ')}).` }];
  }
  if (rule.enabled === false) return [{ text: describe(item), reason: 'The rule is switched off in Burp.' }];
  try {
    return (rule.prefix === '' ? fromAdvanced : fromPrefix)(effect, rule).map((text) => ({ effect, text }));
  } catch (cause) {
    return [{ text: describe(item), effect, reason: errorMessage(cause) }];
  }
}

/** One level deep, which is all that a rule has. */
function describe(item: unknown): string {
  return JSON.stringify(item, (key, value: unknown) =>
    key !== '' && typeof value === 'object' && value ? '…' : value,
  );
}

/** Burp's prefix is a run of characters in any case, where ours is whole segments, so a path becomes a pattern. */
function fromPrefix(effect: Effect, rule: BurpRule): string[] {
  if (rule.host + rule.port + rule.file !== '') throw new Error('The rule has both a prefix and advanced fields.');
  const [, site = '', path = ''] = /^((?:\w+:\/\/)?[^/?#]*)([^?#]*)/.exec(rule.prefix) ?? [];
  const { scheme, host, port } = parsePlainRule({ effect, text: site });
  if (host.kind !== 'exact' || path.includes('*')) {
    throw new Error('Burp has no wildcards or ranges in a prefix. Add the rule by hand.');
  }
  const hasSubdomains = rule.include_subdomains === true && !/^[\d.]+$|^\[/.test(host.name);
  const ports = port ?? (effect === 'exclude' ? '*' : scheme ? DEFAULT_PORT[scheme] : undefined);
  if (path === '' || path === '/') {
    const hosts = hasSubdomains ? [host.name, `*.${host.name}`] : [host.name];
    return hosts.map((name) => formatSite(scheme, name, ports));
  }
  return [
    formatMatchRule({
      scheme,
      host: `${hasSubdomains ? '(^|\\.)' : '^'}${escapePattern(host.name)}$`,
      port: ports === '*' ? undefined : `^${ports ?? '(80|443)'}$`,
      path: `^${escapePattern(new URL(`http://host${path}`).pathname)}`,
    }),
  ];
}

function fromAdvanced(effect: Effect, { protocol, host, port, file }: BurpRule): string[] {
  const scheme = protocol === 'any' || protocol === '' ? undefined : protocol;
  if (scheme === undefined && host + port + file === '') return ['match: path=^/'];

  // A rule that is only a site, written as patterns, is easier to read in its plain form.
  const name = parseIpRange(host)?.text ?? literalHost(effect, host);
  const ports = port === '' ? '*' : /^\^(\d+)\$$/.exec(port)?.[1];
  if (name !== undefined && /^(\^?\/?\.\*\$?)?$/.test(file) && !(scheme && name.includes('/'))) {
    if (ports !== undefined) return [formatSite(scheme, name, ports)];
    if (port === '^(80|443)$' && !scheme && effect === 'include') return [name];
  }
  return [formatMatchRule({ scheme, host, port, path: file })];
}

function literalHost(effect: Effect, source: string): string | undefined {
  const [, wildcard, escaped] = /^\^(\.[*+]\\\.)?((?:[\w:-]|\\[.[\]-])+)\$$/.exec(source) ?? [];
  const name = escaped?.replaceAll('\\', '').toLowerCase();
  if (name === undefined || canonicalHost(name) !== name) return undefined;
  if (wildcard === undefined) return name;
  // As a plain wildcard, an exclusion of a whole public suffix would be refused and so lost.
  return effect === 'exclude' && isPublicSuffix(name) ? undefined : `*.${name}`;
}

function formatSite(scheme: string | undefined, host: string, port: string | number | undefined): string {
  return `${scheme ? `${scheme}://` : ''}${host}${port === undefined ? '' : `:${port}`}`;
}
