import { ArrowLeft, Ellipsis, MessageSquarePlus, SquarePen } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { openInEditor } from '../../lib/client/editor-tabs.ts';
import { sendToSidescope } from '../../lib/client/exchange-actions.ts';
import { closeOpened, opened } from '../../lib/client/navigation.ts';
import { attempt } from '../../lib/client/toast.ts';
import { Banner } from '../common/banner.tsx';
import { MenuButton } from '../common/context-menu.tsx';
import { IconButton, Switch } from '../common/controls.tsx';
import { Split } from '../common/split.tsx';
import { DiffView } from '../viewer/diff-view.tsx';
import { AttachmentPreview } from './attachment-preview.tsx';
import { withCitations } from './citation.tsx';
import { ExchangeDetail } from './exchange-detail.tsx';
import { useExchangeMenu } from './exchange-menu.tsx';
import './traffic.css';

/** Its children, with the opened exchange or comparison as their second view. */
export function WithExchange({ children }: { children: ComponentChildren }): VNode {
  const { id, against, caption, sides } = opened.value ?? {};
  const note = caption !== undefined && <Banner tone="quiet">{withCitations(caption, true)}</Banner>;
  const second =
    id === undefined ? undefined : against === undefined ? (
      <ExchangeView key={id} id={id}>
        {note}
      </ExchangeView>
    ) : (
      <DiffView key={`${id} ${against}`} left={id} right={against} sides={sides}>
        {note}
      </DiffView>
    );
  return (
    <Split second={second} first={against === undefined ? undefined : 'covered'} onClose={closeOpened}>
      {children}
    </Split>
  );
}

function ExchangeView({ id, children }: { id: number; children: ComponentChildren }): VNode {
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
