import { orderFor } from '../../core/access/trial-plan.ts';
import { fitLines, RESULT_TOKENS } from '../../core/describe/budget.ts';
import type { IdentityRow } from '../../core/identities/identities-api.ts';
import { parseIdentityName } from '../../core/identities/names.ts';
import type { Handler, Planner } from '../handler.ts';

const minute = (time: number): string => `${new Date(time).toISOString().slice(0, 16)}Z`;

function describeIdentity({ name, role, origins, holds, expiresAt, checked }: IdentityRow): string {
  const shown = holds.length > 8 ? [...holds.slice(0, 7), `${holds.length - 7} more`] : holds;
  return [
    `${name}${role ? ` (${role})` : ''}: ${shown.join(', ')} for ${origins.join(', ')}`,
    ...(expiresAt === undefined ? [] : [`${expiresAt < Date.now() ? 'expired' : 'expires'} ${minute(expiresAt)}`]),
    ...(checked ? [`signed ${checked.signedIn ? 'in' : 'out'} at ${minute(checked.at)}`] : []),
  ].join('; ');
}

export const listIdentities: Handler<'list_identities'> = (_, { identities }) => {
  const lines = identities.list().map(describeIdentity);
  if (lines.length === 0) return 'No identities are saved. Use save_identity. "nobody" always sends no credentials.';
  const shown = fitLines(lines, RESULT_TOKENS - 50);
  const more = shown.length < lines.length ? [`[${lines.length - shown.length} more are left out.]`] : [];
  return [...shown, ...more, 'nobody: no credentials'].join('\n');
};

export const planSaveIdentity: Planner<'save_identity'> = async (args, { traffic, accessPlanner }) => {
  const { exchange_id: exchangeId, tab_id } = args;
  const name = parseIdentityName(args.name);
  if (exchangeId === undefined) {
    const tab = await accessPlanner.tab(tab_id);
    return { summary: `Save whoever is signed in to the tab on ${tab.origin} as “${name}”`, binding: tab };
  }
  if (tab_id !== undefined) throw new Error('Give exchange_id or tab_id, not both.');
  const host = URL.parse(traffic.summary(exchangeId).url)?.host;
  return { summary: `Save whoever made #${exchangeId} on ${host} as “${name}”`, binding: { exchangeId } };
};

export const saveIdentity: Handler<'save_identity'> = async (args, { identities, identityEditor }) => {
  const { name, replaced, signedOut, sameAs } = await identityEditor.save(args.name, args.role);
  const rows = identities.list().filter((row) => row.name === name);
  return [
    `${replaced ? 'Renewed' : 'Saved'} ${rows.map(describeIdentity).join('')}`,
    ...(signedOut ? ['The traffic shows this session as signed out. Check it with check_identity.'] : []),
    ...(sameAs === undefined ? [] : [`This is the same user as ${sameAs}, so neither tests the other's access.`]),
    'Signing out usually ends a saved session. To sign in as someone else, use “switch user” in the Access view.',
  ].join('\n');
};

export const planCheckIdentity: Planner<'check_identity'> = async ({ name, id }, { accessPlanner }) => {
  const binding = await accessPlanner.probe(name, id);
  const orders = binding.stages.flat().map(orderFor);
  return { summary: `Check that ${name} is still signed in`, orders, requests: orders.length, binding };
};

export const checkIdentity: Handler<'check_identity'> = async ({ name }, { access }) => {
  const { health, ownId, anonymousId } = await access.probe();
  const cited = `#${ownId} as ${name}, #${anonymousId} as nobody`;
  if (health === 'signed in') return `signed in: it gets a page that is not given without signing in (${cited}).`;
  if (health === 'signed out') return `signed out (${cited}). Ask the tester to sign in, then save it again.`;
  return `inconclusive: the answers do not tell (${cited}). Give the id of a read that needs a sign-in.`;
};
