import '../../lib/core/zod-setup.ts';
import { render } from 'preact';
import { Shell } from '../../components/common/shell.tsx';
import { Panel } from '../../components/panel/panel.tsx';
import { followSessions } from '../../lib/client/chat.ts';
import { followAttachments } from '../../lib/client/follow-attachments.ts';
import { connectToWorker } from '../../lib/client/worker.ts';
import { PANEL_PORT } from '../../lib/core/worker-api.ts';

connectToWorker(PANEL_PORT);
followSessions();
followAttachments();
render(
  <Shell>
    <Panel />
  </Shell>,
  document.body,
);
