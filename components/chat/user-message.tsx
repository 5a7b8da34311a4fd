import { Clock, Paperclip, Pencil } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { sessionId } from '../../lib/client/chat.ts';
import { stopIfScrolling } from '../../lib/client/use-focus.ts';
import { worker } from '../../lib/client/worker.ts';
import type { ChatItem } from '../../lib/core/chat.ts';
import { IconButton } from '../common/controls.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Form } from '../common/form.tsx';
import { LongText } from '../common/text.tsx';
import { Citation, withCitations } from '../traffic/citation.tsx';
import { focusComposer } from './composer.tsx';

type UserItem = Extract<ChatItem, { kind: 'user' }>;

export function UserMessage({ item }: { item: UserItem }): VNode {
  const [editing, setEditing] = useState(false);
  return (
    <div class="user-row">
      {item.delivered && <IconButton icon={Pencil} label="Rewrite" onClick={() => setEditing(true)} />}
      <article class="user-message stack" aria-label="You">
        {item.text !== '' && (
          <p ref={stopIfScrolling} class="lines">
            {withCitations(item.text)}
          </p>
        )}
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
      {editing && <EditDialog item={item} onClose={() => setEditing(false)} />}
    </div>
  );
}

function EditDialog({ item, onClose }: { item: UserItem; onClose: () => void }): VNode {
  async function resend(text: string): Promise<void> {
    await worker.resendMessage(sessionId.value, item.id, text.trim());
    onClose();
    requestAnimationFrame(focusComposer);
  }
  return (
    <Dialog title="Edit and resend" onClose={onClose}>
      <Form label="Edit and resend" onSubmit={(field) => resend(field('text'))}>
        <textarea
          class="rewritten"
          name="text"
          aria-label="New text"
          autofocus
          defaultValue={item.text}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        <p class="hint">
          Everything after this message leaves the conversation. Requests that were sent, and findings, stay.
        </p>
        <div class="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button class="primary">Resend</button>
        </div>
      </Form>
    </Dialog>
  );
}
