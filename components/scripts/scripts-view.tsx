import { Braces } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatTimeWithZone } from '../../lib/client/format.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { runTool } from '../../lib/client/use-tool.ts';
import { pageOf } from '../../lib/client/use-virtual-rows.ts';
import { ACTORS } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { Empty } from '../common/empty.tsx';
import { Form } from '../common/form.tsx';
import { Split } from '../common/split.tsx';
import { VirtualList } from '../common/virtual-list.tsx';
import { ScriptEditor } from './script-editor.tsx';
import './scripts.css';

const FIRST_TEXT = `// Each tool takes one object and gives text.
const found = await tools.search_traffic({ query: args.query ?? '', limit: 5 });
log(found);
return ids(found);
`;

export function ScriptsView(): VNode {
  const [openName, setOpenName] = useState<string>();
  const { value: scripts, error } = useLoad(() => worker.listScripts(), [state.shelfRevision]);
  const close = (): void => setOpenName(undefined);

  async function create(name: string): Promise<void> {
    if (await worker.getScript(name)) throw new Error(`There is a script named "${name}". Choose another name.`);
    await runTool('save_script', { name, code: FIRST_TEXT });
    setOpenName(name);
  }

  const editor = openName === undefined ? undefined : <ScriptEditor key={openName} name={openName} onClose={close} />;
  return (
    <Split second={editor} first="slim" onClose={close}>
      <div class="list-bar stack">
        <Form label="New script" resets onSubmit={(field) => create(field('name').trim())}>
          <div class="row tight">
            <input name="name" class="grow" aria-label="Name" placeholder="Name" maxLength={80} required />
            <button class="primary">New script</button>
          </div>
        </Form>
        <ErrorBanner error={error} />
      </div>
      {scripts && (
        <VirtualList
          label="Scripts"
          load={(range) => pageOf(scripts, range)}
          revision={scripts}
          rowHeight={46}
          empty={
            <Empty icon={Braces} title="Join tools with JavaScript">
              <p>A script can call the agent’s tools and nothing else. Name one above, or ask the agent to save one.</p>
            </Empty>
          }
          isOpen={({ name }) => name === openName}
          onOpen={({ name }) => setOpenName(name)}
        >
          {({ name, author, trusted, updatedAt }) => (
            <>
              <div class="row">
                <span class="grow clip">{name}</span>
                {!trusted && <span class="status warn">Not trusted</span>}
              </div>
              <div class="hint clip">
                {ACTORS[author]} · {formatTimeWithZone(updatedAt)}
              </div>
            </>
          )}
        </VirtualList>
      )}
    </Split>
  );
}
