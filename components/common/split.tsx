import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface SplitProps {
  /** Shown in place of the children where it is narrow, and beside them where it is wide. */
  second: VNode | undefined;
  /** `slim` gives the children a third, and `covered` gives the second view all the width. */
  first?: 'slim' | 'covered';
  onClose: () => void;
  children: ComponentChildren;
}

export function Split({ second, first, onClose, children }: SplitProps): VNode {
  const [firstPane, secondPane] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const opener = useRef<Element | null>(null);
  const isOpen = second !== undefined;

  // The focus moves only when what held it goes out of sight.
  useLayoutEffect(() => {
    const focused = document.activeElement;
    const isLost = focused === document.body || focused?.checkVisibility({ visibilityProperty: true }) === false;
    if (isOpen && firstPane.current?.contains(focused)) opener.current = focused;
    // It was opened from another view.
    if (isOpen && !opener.current?.isConnected) opener.current = firstPane.current;
    if (isLost && isOpen) secondPane.current?.focus();
    if (isLost && !isOpen && opener.current instanceof HTMLElement) opener.current.focus();
  }, [isOpen, second?.key]);

  function onKeyDown(event: KeyboardEvent): void {
    const inOverlay = event.target instanceof Element && event.target.closest('dialog, [popover], input, textarea');
    if (event.key !== 'Escape' || !isOpen || event.defaultPrevented || inOverlay) return;
    event.preventDefault();
    onClose();
  }

  return (
    <div class="split-frame" onKeyDown={onKeyDown}>
      <div class={`split ${first ?? ''}`}>
        <div ref={firstPane} class="split-first column" tabIndex={-1}>
          {children}
        </div>
        {isOpen && (
          <div ref={secondPane} class="split-second column" tabIndex={-1}>
            {second}
          </div>
        )}
      </div>
    </div>
  );
}
