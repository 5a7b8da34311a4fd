import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { stopIfScrolling } from '../../lib/client/use-focus.ts';
import { IconButton } from './controls.tsx';

const ICONS = { good: CircleCheck, bad: CircleAlert, warn: TriangleAlert, quiet: Info };

interface BannerProps {
  tone: keyof typeof ICONS;
  children: ComponentChildren;
  action?: ComponentChildren;
  onDismiss?: () => void;
}

export function Banner({ tone, children, action, onDismiss }: BannerProps): VNode {
  const Icon = ICONS[tone];
  return (
    <div class={`banner ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div ref={(box) => stopIfScrolling(box)} class="banner-text">
        {children}
      </div>
      {action}
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

export function ErrorBanner({ error }: { error: string | undefined }): VNode | null {
  return error === undefined ? null : <Banner tone="bad">{error}</Banner>;
}
