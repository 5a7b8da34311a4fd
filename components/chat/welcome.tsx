import { Crosshair } from 'lucide-preact';
import type { VNode } from 'preact';
import { draft, setDraft } from '../../lib/client/chat.ts';
import { showTab } from '../../lib/client/navigation.ts';
import { showSettings } from '../../lib/client/windows.ts';
import { state } from '../../lib/client/worker.ts';
import { Empty } from '../common/empty.tsx';
import { focusComposer } from './composer.tsx';

const BEFORE_SCOPE = ['What can you do for me?', 'How do I write scope rules for my programme?'];
const BEFORE_TRAFFIC = ['What should I browse first?', 'Help me plan a test of this target'];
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
  focusComposer();
}

function Suggestions({ questions }: { questions: readonly string[] }): VNode {
  return (
    <div class="suggestions" role="group" aria-label="Suggested questions">
      {questions.map((question) => (
        <button key={question} onClick={() => suggest(question)}>
          {question}
        </button>
      ))}
    </div>
  );
}

function hasScope(): boolean {
  return state.engagement.scope.some(({ effect }) => effect === 'include');
}

export function WithoutAgent(): VNode {
  return (
    <section class="suggestions" aria-label="Without an agent">
      <h2>Or start without an agent</h2>
      {!hasScope() && <button onClick={() => showSettings('scope')}>Set the scope</button>}
      <button onClick={() => showTab('Traffic')}>See what was recorded</button>
      <button onClick={() => showTab('Findings')}>Review what the checks found</button>
      <button onClick={() => showTab('Access')}>Test access between users</button>
    </section>
  );
}

export function Welcome(): VNode {
  if (!hasScope()) {
    return (
      <Empty icon={Crosshair} title="Start with the scope">
        <p>
          Nothing is recorded or sent until you add a site that you are authorised to test. Open it and click
          Sidescope’s toolbar icon, or enter the rules yourself.
        </p>
        <button class="primary" onClick={() => showSettings('scope')}>
          Set the scope
        </button>
        <Suggestions questions={BEFORE_SCOPE} />
      </Empty>
    );
  }
  if (state.exchangeCount === 0 && state.attachments.length === 0) {
    return (
      <Empty icon={Crosshair} title="Browse the target">
        <p>Nothing is recorded yet. Open an in-scope page and use it as usual, or import traffic in Files.</p>
        <Suggestions questions={BEFORE_TRAFFIC} />
      </Empty>
    );
  }
  return (
    <Empty icon={Crosshair} title="What shall we look at?">
      <p>Ask about what you have browsed. Right-click a page or link to send it here, or type / to run a tool.</p>
      <Suggestions questions={state.attachments.length > 0 ? ABOUT_ATTACHMENT : ABOUT_TRAFFIC} />
    </Empty>
  );
}
