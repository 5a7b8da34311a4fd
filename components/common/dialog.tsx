import { X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from './controls.tsx';
import { Form } from './form.tsx';

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () =>
      queueMicrotask(() => opener instanceof HTMLElement && document.activeElement === document.body && opener.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} closedby="any" onClose={onClose}>
      <header class="row">
        <h2 class="grow clip">{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <div class="dialog-body stack">{children}</div>
    </dialog>
  );
}

interface ConfirmProps extends DialogProps {
  /** The label of the button that goes ahead. */
  action: string;
  onConfirm: () => Promise<unknown>;
}

export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps): VNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form label={title} onSubmit={() => onConfirm().then(onClose)}>
        {children}
        <div class="row end">
          <button type="button" autofocus onClick={onClose}>
            Cancel
          </button>
          <button class="danger">{action}</button>
        </div>
      </Form>
    </Dialog>
  );
}
