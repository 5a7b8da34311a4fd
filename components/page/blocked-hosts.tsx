import type { VNode } from 'preact';
import { includeRule } from '../../lib/client/actions.ts';
import { formatCount } from '../../lib/client/format.ts';
import { useRuleText } from '../../lib/client/rule-text.ts';
import { pageOf } from '../../lib/client/use-virtual-rows.ts';
import { state } from '../../lib/client/worker.ts';
import { PagedList } from '../common/pager.tsx';

export function BlockedHosts(): VNode | null {
  const undecided = new Set(state.seenHosts.map(({ rule }) => rule));
  const hosts = state.blockedHosts.filter(({ rule }) => undecided.has(rule));
  const spell = useRuleText(hosts.map(({ rule }) => rule));
  if (hosts.length === 0) return null;
  return (
    <section class="stack" aria-label="Blocked hosts">
      <h2>Blocked hosts</h2>
      <p class="hint">
        A page may need one for its scripts or styles. Adding it to the scope lets every tool send to it, so add only
        what you may test.
      </p>
      <PagedList unit="hosts" load={(range) => pageOf(hosts, range)} revision={JSON.stringify(hosts)} empty={<></>}>
        {({ rule, count, types }) => (
          <li key={rule} class="row">
            <div class="grow">
              <div class="mono">{spell(rule)}</div>
              <div class="hint">
                {formatCount(count, 'request')}: {types.join(', ')}
              </div>
            </div>
            <button aria-label={`Add to scope: ${rule}`} onClick={() => includeRule(rule)}>
              Add to scope
            </button>
          </li>
        )}
      </PagedList>
    </section>
  );
}
