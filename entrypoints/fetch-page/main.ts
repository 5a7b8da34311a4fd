import { serveThreads } from '../../lib/platform/scripts/serve-threads.ts';
import { serveFetches } from '../../lib/platform/wire/fetch-page.ts';

serveFetches();
serveThreads();
