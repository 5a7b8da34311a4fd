import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../lib/client/format.ts';
import { useRuleText } from '../../lib/client/rule-text.ts';
import type { ScopeRule } from '../../lib/core/engagement.ts';
import { IconButton } from '../common/controls.tsx';
import { Pager } from '../common/pager.tsx';
import { Abridged } from '../common/text.tsx';

const PAGE_RULES = 100;

interface RuleListProps {
  rules: readonly ScopeRule[];
  effect: ScopeRule['effect'];
  onRemove?: (rule: ScopeRule) => void;
}

/** Those of `rules` that have this effect. */
export function RuleList({ rules, effect, onRemove }: RuleListProps): VNode | null {
  const [wanted, setOffset] = useState(0);
  const listed = rules.filter((rule) => rule.effect === effect);
  const spell = useRuleText(listed.map(({ text }) => text));
  if (listed.length === 0) return null;
  const offset = wanted < listed.length ? wanted : 0;
  const title = effect === 'include' ? 'Included' : 'Excluded';
  return (
    <div>
      <h4>
        {title} · {formatCount(listed.length, 'rule')}
      </h4>
      <ul class={`items rules ${effect}`} aria-label={title}>
        {listed.slice(offset, offset + PAGE_RULES).map((rule) => (
          <li key={rule.text} class="row">
            <div class="grow mono">
              <Abridged text={spell(rule.text)} />
            </div>
            {onRemove && <IconButton icon={X} label={`Remove ${rule.text}`} onClick={() => onRemove(rule)} />}
          </li>
        ))}
      </ul>
      <Pager offset={offset} limit={PAGE_RULES} total={listed.length} unit="rules" onMove={setOffset} />
    </div>
  );
}
