import { Circle, CircleCheck } from 'lucide-preact';
import type { VNode } from 'preact';
import { chatStatus } from '../../lib/client/chat.ts';
import { Disclosure } from '../common/disclosure.tsx';

/** The agent's latest plan, which stays in view while the conversation moves on. */
export function PlanStrip(): VNode | null {
  const steps = chatStatus.value.plan?.steps ?? [];
  if (steps.length === 0) return null;
  const left = steps.filter(({ done }) => !done);
  return (
    <Disclosure
      class="plan"
      summary={
        <>
          <b>
            Plan: {steps.length - left.length} of {steps.length}
          </b>
          <span class="grow clip hint">{left[0]?.text ?? 'All done'}</span>
        </>
      }
    >
      <ul aria-label="Plan" tabIndex={0}>
        {steps.map(({ text, done }) => (
          <li class={done ? 'row top hint' : 'row top'}>
            {done ? <CircleCheck /> : <Circle />}
            <span class="grow">
              <span class="unseen-label">{done ? 'Done:' : 'To do:'} </span>
              {text}
            </span>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
