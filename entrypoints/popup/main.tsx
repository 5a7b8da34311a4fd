import '../../lib/core/zod-setup.ts';
import { render } from 'preact';
import { Shell } from '../../components/common/shell.tsx';
import { Popup } from '../../components/popup/popup.tsx';
import { connectToWorker } from '../../lib/client/worker.ts';
import { VIEW_PORT } from '../../lib/core/worker-api.ts';

connectToWorker(VIEW_PORT);
render(
  <Shell>
    <Popup />
  </Shell>,
  document.body,
);
