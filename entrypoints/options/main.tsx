import '../../lib/core/zod-setup.ts';
import { render } from 'preact';
import { Shell } from '../../components/common/shell.tsx';
import { Settings } from '../../components/settings/settings.tsx';
import { connectToWorker } from '../../lib/client/worker.ts';
import { VIEW_PORT } from '../../lib/core/worker-api.ts';

connectToWorker(VIEW_PORT);
render(
  <Shell>
    <Settings />
  </Shell>,
  document.body,
);
