import { Clock, Paperclip } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { prettyJson } from '../../lib/client/pretty-json.ts';
import { briefArguments, type Entry, type ToolItem } from '../../lib/client/transcript.ts';
import { toolTitle } from '../../lib/client/words.ts';
import { state } from '../../lib/client/worker.ts';
import type { ChatItem } from '../../lib/core/chat.ts';
import { Banner } from '../common/banner.tsx';
import { StatusWord } from '../common/controls.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { LongText } from '../common/text.tsx';
import { Citation, withCitations } from '../traffic/citation.tsx';
import { Markdown } from './markdown.tsx';

/** Preact skips a node that it has already drawn, so an unchanged item costs nothing. */
export function ChatEntry({ item, local }: Entry): VNode {
  return useMemo(() => {
    switch (item.kind) {
      case 'user':
        return <UserMessage item={item} />;
      case 'assistant':
        return (
          <article aria-label="Agent">
            <Markdown text={item.text} />
          </article>
        );
      case 'tool':
        return <ToolCall item={item} local={local} />;
      case 'notice':
        return <p class="notice hint lines">{withCitations(item.text)}</p>;
      case 'error':
        return <Banner tone="bad">{item.text}</Banner>;
    }
  }, [item]);
}

function UserMessage({ item }: { item: Extract<ChatItem, { kind: 'user' }> }): VNode {
  return (
    <article class="user-message stack" aria-label="You">
      {item.text !== '' && <p class="lines">{withCitations(item.text)}</p>}
      {item.attachments.map(({ label, text, exchangeId }) => (
        <Disclosure
          summary={
            <>
              <Paperclip /> <span class="clip">{label}</span>
            </>
          }
        >
          {exchangeId !== undefined && (
            <p>
              <Citation id={exchangeId} />
            </p>
          )}
          <LongText text={text} />
        </Disclosure>
      ))}
      {!item.delivered && (
        <p class="row hint">
          <Clock /> Waiting to be delivered
        </p>
      )}
    </article>
  );
}

function ToolCall({ item, local }: { item: ToolItem; local: boolean }): VNode {
  const asking = item.status === 'running' && state.approvals.some(({ callId }) => callId === item.id);
  const args = (
    <>
      <h4>Arguments</h4>
      <LongText text={prettyJson(item.args) ?? item.args} />
    </>
  );
  return (
    <Disclosure
      class="tool-call"
      startsOpen={local}
      summary={
        <>
          <span class="tool-name clip">{local ? `/${item.tool}` : toolTitle(item.tool)}</span>
          <span class="tool-brief clip mono hint">{briefArguments(item.args)}</span>
          <StatusWord status={asking ? 'asking' : item.status} />
        </>
      }
    >
      {!local && args}
      {item.result !== undefined && (
        <>
          <h4>{local ? 'Result, not sent to the model' : 'What the model received'}</h4>
          <LongText text={item.result} draw={(text) => withCitations(text, true)} />
        </>
      )}
    </Disclosure>
  );
}
