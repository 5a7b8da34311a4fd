import { ArrowLeft, Ellipsis, MessageSquarePlus, SquarePen } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { openInEditor } from '../../lib/client/editor-tabs.ts';
import { sendToSidescope } from '../../lib/client/exchange-actions.ts';
import { closeOpened } from '../../lib/client/navigation.ts';
import { attempt } from '../../lib/client/toast.ts';
import { MenuButton } from '../common/context-menu.tsx';
import { IconButton, Switch } from '../common/controls.tsx';
import { AttachmentPreview } from './attachment-preview.tsx';
import { ExchangeDetail } from './exchange-detail.tsx';
import { useExchangeMenu } from './exchange-menu.tsx';
import './traffic.css';

export function ExchangeView({ id, children }: { id: number; children: ComponentChildren }): VNode {
  const [masked, setMasked] = useState(false);
  const [itemsFor, dialog] = useExchangeMenu();
  return (
    <section class="exchange column" aria-label={`Exchange #${id}`}>
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back" onClick={closeOpened} />
        <h2 class="grow clip">#{id}</h2>
        <span class="hint" title="Show it as the model would see it, with secrets replaced by handles">
          <Switch on={masked} onChange={setMasked}>
            Model’s view
          </Switch>
        </span>
        <IconButton icon={MessageSquarePlus} label="Send to Sidescope" onClick={() => sendToSidescope([id])} />
        <IconButton
          icon={SquarePen}
          label="Open in the editor"
          onClick={() => attempt(openInEditor({ exchangeId: id }))}
        />
        <MenuButton icon={Ellipsis} label="More actions" items={() => itemsFor([id])} />
      </div>
      {children}
      {masked ? (
        <div class="scroll padded stack">
          <AttachmentPreview attachment={{ kind: 'exchange', id }} />
        </div>
      ) : (
        <ExchangeDetail id={id} />
      )}
      {dialog}
    </section>
  );
}
