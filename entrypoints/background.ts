import '../lib/core/zod-setup.ts';
import { defineBackground } from 'wxt/utils/define-background';
import { startWorker } from '../lib/engine/worker.ts';

export default defineBackground(startWorker);
