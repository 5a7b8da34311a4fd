import { ChevronRight } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

interface DisclosureProps {
  summary: ComponentChildren;
  class?: string;
  startsOpen?: boolean;
  /** A form's fields have to be there while it is closed too, or they would not be submitted. */
  holdsFields?: boolean;
  children: ComponentChildren;
}

/** Its content renders only while it is open, so a closed one costs nothing. */
export function Disclosure({
  summary,
  class: className,
  startsOpen = false,
  holdsFields,
  children,
}: DisclosureProps): VNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details class={className} open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight class="chevron" />
        {summary}
      </summary>
      {(open || holdsFields) && <div class="disclosed stack">{children}</div>}
    </details>
  );
}
