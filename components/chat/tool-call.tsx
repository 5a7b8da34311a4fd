import type { VNode } from 'preact';
import { prettyJson } from '../../lib/client/pretty-json.ts';
import { briefArguments } from '../../lib/client/transcript.ts';
import { toolTitle } from '../../lib/client/tool-title.ts';
import { state } from '../../lib/client/worker.ts';
import type { ToolItem } from '../../lib/core/chat.ts';
import { SERVER_TOOLS } from '../../lib/protocol/events.ts';
import { StatusWord } from '../common/controls.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { LongText } from '../common/text.tsx';
import { withCitations } from '../traffic/citation.tsx';

const SERVER_TITLES = new Map<string, string>([
  [SERVER_TOOLS.loadSkill, 'Use skill'],
  [SERVER_TOOLS.loadTools, 'Load tools'],
  [SERVER_TOOLS.delegate, 'Delegate'],
]);

function titleOf({ tool, skill, byAgent }: ToolItem): string {
  // It must not look like a tool of ours, which would have passed the guards and be in the activity log.
  if (byAgent) return `Agent’s own: ${tool}`;
  return skill === undefined ? (SERVER_TITLES.get(tool) ?? toolTitle(tool)) : `Skill: ${skill}`;
}

interface ToolCallProps {
  item: ToolItem;
  local: boolean;
  /** The model made it together with the call above. */
  joined: boolean;
}

export function ToolCall({ item, local, joined }: ToolCallProps): VNode {
  const asking = item.status === 'running' && state.approvals.some(({ callId }) => callId === item.id);
  return (
    <Disclosure
      class={joined ? 'tool-call joined' : 'tool-call'}
      startsOpen={local}
      summary={
        <>
          <span class="tool-name clip">{local ? `/${item.tool}` : titleOf(item)}</span>
          <span class="tool-brief clip mono hint">{item.skill === undefined && briefArguments(item.args)}</span>
          <StatusWord status={asking ? 'asking' : item.status} />
        </>
      }
    >
      {!local && <Arguments json={item.args} />}
      {item.result !== undefined && (
        <>
          <h4>
            {local ? 'Result, not sent to the model' : 'What the model received'}
            {item.uncut !== undefined && ', cut to fit its window'}
            {item.image && ', with an image'}
          </h4>
          <LongText text={item.result} draw={(text) => withCitations(text, true)} />
        </>
      )}
      {item.uncut !== undefined && (
        <Disclosure summary="The whole result">
          <LongText text={item.uncut} draw={(text) => withCitations(text, true)} />
        </Disclosure>
      )}
      {item.picture !== undefined && (
        <img src={`data:image/jpeg;base64,${item.picture}`} alt="Screenshot of the page" />
      )}
    </Disclosure>
  );
}

function Arguments({ json }: { json: string }): VNode {
  return (
    <>
      <h4>Arguments</h4>
      <LongText text={prettyJson(json) ?? json} />
    </>
  );
}
