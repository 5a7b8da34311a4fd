import '../../lib/core/zod-setup.ts';
import { startPanel } from '../../components/panel/start.tsx';
import { takeDevtoolsHistory, takeDevtoolsHistoryAgain } from '../../lib/client/devtools.ts';
import { attempt } from '../../lib/client/toast.ts';
import { followDevtoolsTheme, keepHandledKeys } from '../../lib/platform/devtools.ts';

followDevtoolsTheme();
keepHandledKeys();
startPanel('devtools', { 'Take in the Network log': () => attempt(takeDevtoolsHistoryAgain()) });
attempt(takeDevtoolsHistory());
