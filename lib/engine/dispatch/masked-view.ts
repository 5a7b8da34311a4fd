import { type MaskedExchange, maskExchange, maskStreamMessage, maskSummary } from '../../core/masked-exchange.ts';
import { parseQuery } from '../../core/query/parse.ts';
import { handlesIn } from '../../core/secrets/handle.ts';
import type { Secret } from '../../core/secrets/secret.ts';
import { decodeJwt } from '../../core/tokens/jwt.ts';
import { surveyTokens } from '../../core/tokens/survey.ts';
import { Pace } from '../../core/traffic/search/pace.ts';
import type { Capabilities, Traffic } from '../../tools/handler.ts';
import type { Workspace } from '../workspace.ts';

const MAX_SURVEYED = 2000;

export function maskedTraffic(workspace: Workspace, signal: AbortSignal): Traffic {
  const { traffic } = workspace;
  const { lens } = workspace.secrets;
  const search: Traffic['search'] = (query) => traffic.search(query, { reader: workspace.reader, signal });
  return {
    search,
    summary: (id) => maskSummary(workspace.summaryInScope(id), lens),
    require: async (id) => maskExchange(await workspace.requireInScope(id), lens),
    async *requireAll(ids): AsyncGenerator<MaskedExchange> {
      for await (const exchange of traffic.read(ids)) {
        workspace.summaryInScope(exchange.id);
        yield maskExchange(exchange, lens);
      }
    },
    count: async (query, trait) => {
      const pace = new Pace(signal);
      const real = new Map<string, number>();
      for (const [index, id] of (await search(query)).entries()) {
        if (index % 1024 === 0 && pace.due) await pace.pause();
        const label = String(traffic.summary(id)?.[trait] ?? '');
        real.set(label, (real.get(label) ?? 0) + 1);
      }
      // Labels that mask alike are merged, so the counts are those of the masked view.
      const masked = Map.groupBy(real, ([label]) => lens.text(label));
      return new Map(
        masked.entries().map(([label, parts]) => [label, parts.reduce((sum, [, count]) => sum + count, 0)]),
      );
    },
    streamMessages: async (id, range) => {
      workspace.summaryInScope(id);
      const { total, rows } = await traffic.streamMessages(id, range);
      return { total, rows: rows.map((message) => maskStreamMessage(message, lens)) };
    },
  };
}

/** These read real values, and give back only what is safe to know of them. */
export function tokenReader(workspace: Workspace, signal: AbortSignal): Capabilities['tokens'] {
  const { vault, lens } = workspace.secrets;
  const traffic = maskedTraffic(workspace, signal);

  /** One that the tester typed belongs to no origin. */
  const isInScope = async ({ uses }: Secret): Promise<boolean> => {
    for (const origin of new Set(uses.map((use) => use.origin))) {
      if (workspace.scope.includes(origin)) return true;
      const ids = await traffic.search(parseQuery(`url:${JSON.stringify(`${origin}/`)}`));
      if (ids.some((id) => workspace.traffic.summary(id)?.url.startsWith(`${origin}/`))) return true;
    }
    return uses.length === 0;
  };
  const valueOf = async (token: string): Promise<string> => {
    const [handle] = handlesIn(token);
    if (!handle) return token;
    const secret = vault.list().find(({ id }) => id === handle.id);
    if (secret && (await isInScope(secret))) return secret.value;
    throw new Error('That handle is not known in the scope. Copy one from get_exchange.');
  };

  return {
    jwt: async (token) => {
      const parts = decodeJwt(await valueOf(token));
      return parts && { ...parts, header: lens.text(parts.header), claims: parts.claims && lens.text(parts.claims) };
    },
    survey: async (name, query) => {
      const ids = await traffic.search(query);
      const read = ids.slice(0, MAX_SURVEYED).toReversed();
      const pools = await surveyTokens(workspace.traffic.read(read), name, lens, new Pace(signal));
      return { pools, read: read.length, matches: ids.length };
    },
  };
}
