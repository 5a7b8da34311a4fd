import type { VNode } from 'preact';
import { useFocusCount, useLoad } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { Disclosure } from '../common/disclosure.tsx';

export function SkillList(): VNode {
  const { value, error } = useLoad(() => worker.listSkills(), [state.link.status, useFocusCount()]);
  return (
    <>
      {value?.problems.map((problem) => (
        <Banner tone="warn">{problem}</Banner>
      ))}
      <Disclosure summary={value ? `Skills (${value.skills.length})` : 'Skills'}>
        <ErrorBanner error={error} />
        <p class="hint">The agent loads a skill when it needs it. Add your own in the server’s data folder.</p>
        <ul class="items" aria-label="Skills">
          {value?.skills.map(({ name, description, builtIn }) => (
            <li key={name}>
              <span class="mono">{name}</span> {!builtIn && <span class="hint">(yours)</span>}
              <p class="hint">{description}</p>
            </li>
          ))}
        </ul>
      </Disclosure>
    </>
  );
}
