import { RotateCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { chatStatus, sessionId } from '../../lib/client/chat.ts';
import { attempt } from '../../lib/client/toast.ts';
import type { Entry } from '../../lib/client/transcript.ts';
import { worker } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';
import { focusComposer } from './composer.tsx';

/** The button goes away when the run starts, and would take the focus with it. */
function start(work: Promise<void>): void {
  attempt(work);
  focusComposer();
}

/** What the tester can do with a session that is not running. */
export function RunEnd({ entries }: { entries: readonly Entry[] }): VNode | null {
  const { halt } = chatStatus.value;
  const asked = entries.findLast(({ item }) => item.kind === 'user')?.item;
  if (asked?.kind === 'user' && !asked.delivered) return null;
  const resume = (): void => start(worker.resumeSession(sessionId.value));
  if (halt?.kind === 'paused') {
    return (
      <Banner tone="warn" action={<button onClick={resume}>Carry on</button>}>
        <b>Paused.</b> {halt.text}
      </Banner>
    );
  }
  if (halt) {
    return (
      <div class="row">
        <button onClick={resume}>{halt.kind === 'failed' ? 'Try again' : 'Carry on'}</button>
      </div>
    );
  }
  if (asked?.kind !== 'user' || entries.at(-1)?.item.kind !== 'assistant') return null;
  return (
    <button class="plain hint again" onClick={() => start(worker.resendMessage(sessionId.value, asked.id, asked.text))}>
      <RotateCw /> Answer again
    </button>
  );
}
