import { Brain, FoldVertical, RotateCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { formatDuration } from '../../lib/client/format.ts';
import type { Entry } from '../../lib/client/transcript.ts';
import { type ChatItem, SHORTENINGS } from '../../lib/core/chat.ts';
import { Banner } from '../common/banner.tsx';
import { StatusWord } from '../common/controls.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { LongText } from '../common/text.tsx';
import { withCitations } from '../traffic/citation.tsx';
import { Markdown } from './markdown.tsx';
import { ToolCall } from './tool-call.tsx';
import { UserMessage } from './user-message.tsx';

type EntryProps = Entry & { joined: boolean };

function sameReply(a: ChatItem | undefined, b: ChatItem): boolean {
  return a?.kind === 'tool' && b.kind === 'tool' && a.replyId !== undefined && a.replyId === b.replyId;
}

/** Preact skips a node that it has already drawn, so a delta costs little more in a long session than in a new one. */
const nodes = new WeakMap<ChatItem, VNode<EntryProps>>();

function nodeFor(entry: Entry, joined: boolean): VNode<EntryProps> {
  const { item } = entry;
  const known = nodes.get(item);
  if (known?.props.joined === joined && !known.props.nested && !entry.nested) return known;
  const node = <ChatEntry key={`${item.kind}:${item.id}`} {...entry} joined={joined} />;
  nodes.set(item, node);
  return node;
}

export function Entries({ entries }: { entries: readonly Entry[] }): VNode {
  return (
    <>
      {entries.map((entry, index) => {
        const before = entries[index - 1];
        return nodeFor(entry, !before?.nested && sameReply(before?.item, entry.item));
      })}
    </>
  );
}

function ChatEntry({ item, local, nested = [], joined }: EntryProps): VNode {
  const subtask = item.kind === 'tool' ? item.subtask : undefined;
  return (
    <>
      {draw(item, local, joined)}
      {subtask && (
        <Disclosure
          class="subtask"
          startsOpen={subtask.status === 'running'}
          summary={
            <>
              <span class="grow clip">Sub-task: {subtask.name}</span>
              <StatusWord status={subtask.status} />
            </>
          }
        >
          <div class="entries" role="group" aria-label={`Sub-task: ${subtask.name}`}>
            <Entries entries={nested} />
          </div>
        </Disclosure>
      )}
    </>
  );
}

function draw(item: ChatItem, local: boolean, joined: boolean): VNode {
  switch (item.kind) {
    case 'user':
      return <UserMessage item={item} />;
    case 'assistant':
      return (
        <article aria-label={item.parentId === undefined ? 'Agent' : 'Sub-task'}>
          <Markdown text={item.text} />
        </article>
      );
    case 'tool':
      return <ToolCall item={item} local={local} joined={joined} />;
    case 'reasoning':
      return (
        <Disclosure
          class="aside"
          summary={
            <>
              <Brain /> Reasoning
            </>
          }
        >
          <p class="notice hint lines">{withCitations(item.text, true)}</p>
        </Disclosure>
      );
    case 'compaction':
    case 'cut':
      return (
        <Disclosure
          class="aside"
          summary={
            <>
              <FoldVertical /> {SHORTENINGS[item.kind]}
            </>
          }
        >
          <LongText text={item.text} draw={(text) => withCitations(text, true)} />
        </Disclosure>
      );
    case 'retry':
      return (
        <p class="row top hint">
          <RotateCw />
          <span class="grow">
            {item.cause} Trying again{item.waitMs >= 1000 && ` in ${formatDuration(item.waitMs)}`}.
          </span>
        </p>
      );
    case 'notice':
      return <p class="notice hint lines">{withCitations(item.text)}</p>;
    case 'error':
      return <Banner tone="bad">{item.text}</Banner>;
  }
}
