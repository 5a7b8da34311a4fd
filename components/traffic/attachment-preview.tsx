import type { VNode } from 'preact';
import { useLoad } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { DraftAttachment } from '../../lib/core/chat.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { LongText } from '../common/text.tsx';

export function AttachmentPreview({ attachment }: { attachment: DraftAttachment }): VNode {
  const { value, error } = useLoad(() => worker.previewAttachment(attachment), [state.secretsRevision]);
  return (
    <>
      <p class="hint">Exactly what the model would be given. Secrets are replaced by handles.</p>
      <ErrorBanner error={error} />
      {value !== undefined && <LongText text={value} />}
    </>
  );
}
