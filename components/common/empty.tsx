import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: EmptyProps): VNode {
  return (
    <div class="empty">
      {Icon && <Icon />}
      <h2>{title}</h2>
      {children}
    </div>
  );
}
