import '../../lib/core/zod-setup.ts';
import { startPanel } from '../../components/panel/start.tsx';

startPanel('tab');
