import '../../lib/core/zod-setup.ts';
import { startPanel } from '../../components/panel/start.tsx';
import { followAttachments } from '../../lib/client/follow-attachments.ts';

startPanel('side panel');
followAttachments();
