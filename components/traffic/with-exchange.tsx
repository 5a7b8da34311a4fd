import type { ComponentChildren, VNode } from 'preact';
import { closeOpened, opened } from '../../lib/client/navigation.ts';
import { Banner } from '../common/banner.tsx';
import { lazy } from '../common/lazy.tsx';
import { Split } from '../common/split.tsx';
import { withCitations } from './citation.tsx';

const ExchangeView = lazy(async () => (await import('./exchange-view.tsx')).ExchangeView);
const DiffView = lazy(async () => (await import('../viewer/diff-view.tsx')).DiffView);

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
