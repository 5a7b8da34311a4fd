import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useArmed } from '../../lib/client/use-approval-guard.ts';
import { toolTitle } from '../../lib/client/tool-title.ts';
import { worker } from '../../lib/client/worker.ts';
import type { ApprovalAnswer, ApprovalCard } from '../../lib/core/approval.ts';
import { Disclosure } from '../common/disclosure.tsx';
import { Form } from '../common/form.tsx';

const USUAL_GRANT = 20;

/** Reject is the first button of its form, so Enter in the reason can only reject. */
export function ApprovalAnswers({ card }: { card: ApprovalCard }): VNode {
  const armed = useArmed();
  const [answered, setAnswered] = useState(false);
  const live = armed && !answered;
  const reject = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    // A modal dialog would keep the card out of reach.
    document.querySelector('dialog')?.close();
    reject.current?.focus();
  }, []);

  async function answer(given: ApprovalAnswer): Promise<void> {
    if (!live) return;
    await worker.answerApproval(card.id, given);
    setAnswered(true);
  }

  return (
    <div class="approval-answers stack">
      <Form
        label="Answer"
        onSubmit={(field) =>
          answer(field('once') === '' ? { kind: 'reject', reason: field('reason').trim() } : { kind: 'once' })
        }
      >
        <input name="reason" aria-label="Reason for rejecting" placeholder="Reason for rejecting (optional)" />
        <div class="row halves">
          <button ref={reject} aria-disabled={!live}>
            Reject
          </button>
          <button class="primary" name="once" value="yes" aria-disabled={!live}>
            Approve once
          </button>
        </div>
      </Form>
      {(card.offersGrant || card.offersAlways) && (
        <Disclosure summary="Approve more than once">
          {card.offersGrant && (
            <Form
              label="Allow for this session"
              onSubmit={(field) => answer({ kind: 'grant', requests: Number(field('requests')) })}
            >
              <div class="row">
                <label class="grow">
                  This tool on this host, up to{' '}
                  <input
                    type="number"
                    name="requests"
                    min={Math.max(1, card.requestCount)}
                    defaultValue={Math.max(USUAL_GRANT, card.requestCount)}
                    required
                  />{' '}
                  requests
                </label>
                <button aria-disabled={!live}>Allow for session</button>
              </div>
            </Form>
          )}
          {card.offersAlways && (
            <Form label="Always allow" onSubmit={() => answer({ kind: 'always' })}>
              <div class="row">
                <span class="grow">Set “{toolTitle(card.tool)}” to Act in this engagement</span>
                <button aria-disabled={!live}>Always allow</button>
              </div>
            </Form>
          )}
        </Disclosure>
      )}
    </div>
  );
}
