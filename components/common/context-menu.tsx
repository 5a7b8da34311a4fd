import type { LucideIcon } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { moveSelection } from '../../lib/client/row-window.ts';

export type MenuItems = Record<string, () => void>;

interface ContextMenuProps {
  x: number;
  y: number;
  items: MenuItems;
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
    if (event.key === 'Escape') {
      event.preventDefault();
      return close();
    }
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
      style={{ '--x': `${x}px`, '--y': `${y}px`, '--rows': Object.keys(items).length }}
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

interface MenuButtonProps {
  icon: LucideIcon;
  label: string;
  items: () => MenuItems;
}

export function MenuButton({ icon: Icon, label, items }: MenuButtonProps): VNode {
  const [place, setPlace] = useState<DOMRect>();
  const close = (): void => setPlace(undefined);
  return (
    <>
      <button
        type="button"
        class="icon"
        aria-label={label}
        title={label}
        aria-haspopup="menu"
        aria-expanded={place !== undefined}
        // Taking the focus would close the menu, and the click would then open it again.
        onMouseDown={(event) => place && event.preventDefault()}
        onClick={({ currentTarget }) => setPlace(place ? undefined : currentTarget.getBoundingClientRect())}
      >
        <Icon />
      </button>
      {place && <ContextMenu x={place.left} y={place.bottom} items={items()} onClose={close} />}
    </>
  );
}
