import { Crosshair } from 'lucide-preact';
import type { VNode } from 'preact';
import { draft, setDraft } from '../../lib/client/chat.ts';
import { showSettings } from '../../lib/client/windows.ts';
import { state } from '../../lib/client/worker.ts';
import { Empty } from '../common/empty.tsx';
import { COMPOSER_ID } from './composer.tsx';

const ABOUT_TRAFFIC = [
  'Map the endpoints I have visited so far',
  'How does this app keep me signed in?',
  'Which requests should I test for access control?',
];
const ABOUT_ATTACHMENT = [
  'Explain what this does',
  'Can another user’s data be reached through this?',
  'What should I test here?',
];

function suggest(question: string): void {
  setDraft(draft.value.trim() === '' ? question : `${draft.value}\n${question}`);
  document.getElementById(COMPOSER_ID)?.focus();
}

export function Welcome(): VNode {
  if (!state.engagement.scope.some(({ effect }) => effect === 'include')) {
    return (
      <Empty icon={Crosshair} title="Start with the scope">
        <p>
          Nothing is recorded or sent until you add a site that you are authorised to test. Open it and click
          Sidescope’s toolbar icon, or enter the rules yourself.
        </p>
        <button class="primary" onClick={() => showSettings('scope')}>
          Set the scope
        </button>
      </Empty>
    );
  }
  return (
    <Empty icon={Crosshair} title="What shall we look at?">
      <p>Browse the target, then ask about it. Right-click a page or link to send it here, or type / to run a tool.</p>
      <div class="suggestions">
        {(state.attachments.length > 0 ? ABOUT_ATTACHMENT : ABOUT_TRAFFIC).map((question) => (
          <button key={question} onClick={() => suggest(question)}>
            {question}
          </button>
        ))}
      </div>
    </Empty>
  );
}
