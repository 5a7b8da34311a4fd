import { ArrowDownUp, FileText, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useCitation } from '../../lib/client/citations.ts';
import { splitUrl } from '../../lib/client/format.ts';
import { attempt } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { DraftAttachment } from '../../lib/core/chat.ts';
import { IconButton } from '../common/controls.tsx';
import { Dialog } from '../common/dialog.tsx';
import { AttachmentPreview } from '../traffic/attachment-preview.tsx';

export function AttachmentChips(): VNode | null {
  const [opened, setOpened] = useState<DraftAttachment>();
  if (state.attachments.length === 0) return null;
  return (
    <>
      <ul class="chips" aria-label="Attachments">
        {state.attachments.map((attachment, index) => (
          <li class="chip">
            <button
              type="button"
              class="plain"
              title="See what the model will be given"
              onClick={() => setOpened(attachment)}
            >
              {attachment.kind === 'exchange' ? <ArrowDownUp /> : <FileText />}
              <span class="clip">
                {attachment.kind === 'exchange' ? <ExchangeLabel id={attachment.id} /> : attachment.label}
              </span>
            </button>
            <IconButton icon={X} label="Remove attachment" onClick={() => attempt(worker.detach(index))} />
          </li>
        ))}
      </ul>
      {opened && (
        <Dialog title="Attachment" onClose={() => setOpened(undefined)}>
          <AttachmentPreview attachment={opened} />
        </Dialog>
      )}
    </>
  );
}

function ExchangeLabel({ id }: { id: number }): VNode {
  const summary = useCitation(id);
  return (
    <>
      #{id} {summary && `${summary.method} ${splitUrl(summary.url).path}`}
    </>
  );
}
