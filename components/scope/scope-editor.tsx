import { Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { includeRule } from '../../lib/client/actions.ts';
import { formatCount } from '../../lib/client/format.ts';
import { useRuleText } from '../../lib/client/rule-text.ts';
import { attempt } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { ScopeRule } from '../../lib/core/engagement.ts';
import { IconButton } from '../common/controls.tsx';
import { Form } from '../common/form.tsx';
import { RuleList } from './rule-list.tsx';
import './scope.css';
import { UrlTester } from './url-tester.tsx';

function remove(rule: ScopeRule): void {
  attempt(worker.removeRule(rule));
}

export function ScopeEditor(): VNode {
  const { scope } = state.engagement;
  return (
    <>
      <section class="stack" aria-label="Scope rules">
        <h3>Rules</h3>
        <Form
          label="Add a rule"
          resets
          onSubmit={(field) =>
            worker.addRules([{ effect: field('exclude') === '' ? 'include' : 'exclude', text: field('rule') }])
          }
        >
          <div class="row">
            <input class="grow" name="rule" aria-label="Rule" placeholder="*.example.test" required />
            <button>Include</button>
            <button name="exclude" value="yes">
              Exclude
            </button>
          </div>
        </Form>
        <p class="hint">A host, *.host, host:port, URL prefix, IP address or CIDR range. Exclusions win.</p>
        <RuleList rules={scope} effect="include" onRemove={remove} />
        <RuleList rules={scope} effect="exclude" onRemove={remove} />
      </section>
      <SeenHosts />
      <UrlTester />
    </>
  );
}

function SeenHosts(): VNode | null {
  const spell = useRuleText(state.seenHosts.map(({ rule }) => rule));
  if (state.seenHosts.length === 0) return null;
  // In name order, so that a row does not move from under the pointer as the counts change.
  const hosts = state.seenHosts.toSorted((a, b) => a.rule.localeCompare(b.rule));
  return (
    <section class="stack" aria-label="Seen, but not in scope">
      <h3>Seen, but not in scope</h3>
      <ul class="items rules seen">
        {hosts.map(({ rule, count }) => (
          <li key={rule} class="row">
            <span class="grow mono">{spell(rule)}</span>
            <span class="hint">{formatCount(count, 'request')}</span>
            <IconButton icon={Plus} label={`Add ${rule}`} onClick={() => includeRule(rule)} />
          </li>
        ))}
      </ul>
    </section>
  );
}
