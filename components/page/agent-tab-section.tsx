import { Hand, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Args } from '../../lib/catalog/index.ts';
import { useIdentities } from '../../lib/client/access.ts';
import { attempt } from '../../lib/client/toast.ts';
import type { PageRun } from '../../lib/client/use-page-run.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { NOBODY } from '../../lib/core/identities/stored.ts';
import { IconButton, Select } from '../common/controls.tsx';
import { Form } from '../common/form.tsx';

type Action = Args<'interact_with_page'>['action'];

const ACTIONS = [
  ['click', 'Click'],
  ['type', 'Type'],
  ['select', 'Choose'],
  ['press', 'Press key'],
  ['hover', 'Hover'],
] as const;

export function TakeOverButton(): VNode {
  return state.agentTab?.byHand ? (
    <button type="button" onClick={() => attempt(worker.handBackAgentTab())}>
      <Hand /> Hand back
    </button>
  ) : (
    <button type="button" title="Use the agent’s tab yourself" onClick={() => attempt(worker.takeOverAgentTab())}>
      <Hand /> Take over
    </button>
  );
}

export function AgentTabSection({ run }: { run: PageRun }): VNode {
  const { value: saved = [] } = useIdentities();
  const [identity, setIdentity] = useState<string>();
  const tab = state.agentTab;
  const users: [string | undefined, string][] = [
    [undefined, tab ? 'Stay this user' : 'Signed out'],
    ...(tab ? [[NOBODY, 'Start signed out'] satisfies [string, string]] : []),
    ...saved.map(({ name }): [string, string] => [name, `As ${name}`]),
  ];
  return (
    <section class="stack" aria-label="The agent’s tab">
      <div class="row tight">
        <h2 class="grow">The agent’s tab</h2>
        {tab && <TakeOverButton />}
        {tab && <IconButton icon={X} label="Close the tab" onClick={() => attempt(worker.closeAgentTab())} />}
      </div>
      <p class="hint">
        {tab
          ? `On ${tab.url}${tab.identity ? `, as ${tab.identity}` : ''}. It sends ${tab.byHand ? 'what you do there' : 'only while a tool drives it'}.`
          : 'A tab that is fenced to the scope, with cookies and storage apart from yours.'}
      </p>
      <Form
        label="Open a page"
        onSubmit={async (field) => {
          run.call('navigate_page', { url: field('url'), identity });
          setIdentity(undefined);
        }}
      >
        <div class="page-open row wrap tight">
          <input class="mono" name="url" aria-label="URL" placeholder="https://shop.example.test/" required />
          <Select label="Identity" value={identity} options={users} onChange={setIdentity} />
          <button class="primary">Open</button>
        </div>
      </Form>
      {tab && <ActionForm run={run} />}
    </section>
  );
}

function ActionForm({ run }: { run: PageRun }): VNode {
  const [action, setAction] = useState<Action>('click');
  const takesText = action !== 'click' && action !== 'hover';
  return (
    <Form
      label="Act on an element"
      onSubmit={async (field) =>
        run.call('interact_with_page', { action, ref: run.ref, text: takesText ? field('text') : undefined })
      }
    >
      <p class="hint">Pick an element in the outline below, and say what to do with it.</p>
      <div class="row wrap tight">
        <Select label="Action" value={action} options={ACTIONS} onChange={setAction} />
        <input
          class="page-element mono"
          aria-label="Element"
          placeholder="e4"
          required
          value={run.ref}
          onInput={({ currentTarget }) => run.pick(currentTarget.value)}
        />
        {takesText && (
          <input class="grow" name="text" aria-label="Text" placeholder={action === 'press' ? 'Enter' : 'Text'} />
        )}
        <button>Do it</button>
      </div>
    </Form>
  );
}
