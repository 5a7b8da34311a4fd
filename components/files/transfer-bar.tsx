import type { VNode } from 'preact';
import { cancelTransfer } from '../../lib/client/files.ts';
import { attempt } from '../../lib/client/toast.ts';
import { state } from '../../lib/client/worker.ts';

export function TransferBar(): VNode | null {
  const { transfer } = state;
  if (!transfer) return null;
  return (
    <div class="transfer row">
      <div class="grow">
        <p class="row hint">
          <span class="grow clip">{transfer.label}</span>
          <span>{Math.floor(transfer.fraction * 100)}%</span>
        </p>
        <progress aria-label={transfer.label} value={transfer.fraction} />
      </div>
      <button onClick={() => attempt(cancelTransfer())}>Cancel</button>
    </div>
  );
}
