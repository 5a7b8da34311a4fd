import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { moveSelection } from '../../lib/client/row-window.ts';

interface ContextMenuProps {
  x: number;
  y: number;
  items: Record<string, () => void>;
  onClose: () => void;
}

/** A manual popover: an automatic one would be dismissed by the release of the very click that opened it. */
export function ContextMenu({ x, y, items, onClose }: ContextMenuProps): VNode {
  const menu = useRef<HTMLDivElement>(null);
  const opener = useRef(document.activeElement).current;
  const buttons = (): HTMLElement[] => [...(menu.current?.querySelectorAll('button') ?? [])];
  useLayoutEffect(() => {
    menu.current?.showPopover();
    buttons()[0]?.focus();
  }, []);

  function close(): void {
    if (opener instanceof HTMLElement) opener.focus();
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') return close();
    const all = buttons();
    const next = moveSelection(
      event.key,
      all.findIndex((button) => button === event.target),
      all.length,
      all.length,
    );
    if (next !== undefined) all[next]?.focus();
  }

  return (
    <div
      ref={menu}
      class="menu"
      role="menu"
      popover="manual"
      style={{ '--x': `${x}px`, '--y': `${y}px` }}
      onKeyDown={onKeyDown}
      onFocusOut={({ relatedTarget }) => buttons().some((button) => button === relatedTarget) || onClose()}
    >
      {Object.entries(items).map(([label, run]) => (
        <button
          key={label}
          role="menuitem"
          tabIndex={-1}
          onClick={() => {
            close();
            run();
          }}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
