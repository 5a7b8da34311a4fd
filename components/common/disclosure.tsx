import { ChevronRight } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

interface DisclosureProps {
  summary: ComponentChildren;
  class?: string;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** Its content renders only while it is open, so a closed one costs nothing. */
export function Disclosure({ summary, class: className, startsOpen = false, children }: DisclosureProps): VNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details class={className} open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight class="chevron" />
        {summary}
      </summary>
      {open && <div class="disclosed stack">{children}</div>}
    </details>
  );
}
