import { Denied } from '../../core/errors.ts';
import type { Exchange, HttpRequest } from '../../core/exchange.ts';
import { applyEdits, blankRequest, idleRemovals } from '../../core/request/edits.ts';
import type { Order } from '../../core/request/order.ts';
import { overridesHost, sendable } from '../../core/request/sendable.ts';
import type { Scope } from '../../core/scope/scope.ts';
import { resolveHandles } from '../../core/secrets/resolve.ts';
import { USER_AGENT } from '../../platform/wire/transmit.ts';
import type { Workspace } from '../workspace.ts';
import type { ReadOriginal } from './read-ahead.ts';

export interface Prepared {
  /** With real credentials. */
  request: HttpRequest;
  original?: Exchange;
  /** The original, with the credentials of the identity. */
  basis?: Exchange;
  identity?: string;
  remarks: string[];
  /** Why it needs the tester, whatever the mode. */
  concerns: string[];
}

export function requireScope(scope: Scope, url: string): void {
  const { inScope, reason } = scope.check(url);
  if (!inScope) throw new Denied(`Out of scope, so nothing was sent. ${reason}`);
}

async function requireOriginal(id: number, workspace: Workspace, read: ReadOriginal | undefined): Promise<Exchange> {
  const early = await read?.(id);
  if (!early) return workspace.requireInScope(id);
  // Throws if it has been pruned, or has left the scope, since it was read.
  workspace.summaryInScope(id);
  return early;
}

/** Turns an order into the request that would leave. The approval card and egress both get it from here. */
export async function prepare(
  { originalId, identity: named, edits }: Order,
  workspace: Workspace,
  read?: ReadOriginal,
): Promise<Prepared> {
  const original = originalId === undefined ? undefined : await requireOriginal(originalId, workspace, read);
  const { vault, lens } = workspace.secrets;
  const identity = named === undefined ? undefined : workspace.identities.canonical(named);
  const basis =
    original && identity ? { ...original, request: workspace.identities.apply(identity, original.request) } : original;
  const start = basis?.request ?? blankRequest(USER_AGENT);
  const edited = applyEdits(start, edits, lens);
  // Checked before handles are resolved too, so that no refusal is ever worded from a secret.
  requireScope(workspace.scope, edited.url);
  const { origin } = new URL(edited.url);

  const resolved = resolveHandles(vault, edited, basis?.request);
  if (URL.parse(resolved.request.url)?.origin !== origin) throw new Denied('A handle cannot be part of a host name.');
  const sameOrigin = original && new URL(original.request.url).origin === origin;
  const request = sendable(resolved.request, (sameOrigin && original.response?.protocol) || '');
  if (!workspace.scope.includes(request.url)) throw new Denied('Out of scope once its handles are filled in.');

  const concerns = [...resolved.concerns];
  if (overridesHost(request))
    concerns.push('Its Host header names another site, which a shared server may pass it on to.');
  return { request, original, basis, identity, concerns, remarks: idleRemovals(start, edits) };
}
