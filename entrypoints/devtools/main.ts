import { addDevtoolsPanel } from '../../lib/platform/devtools.ts';

addDevtoolsPanel();
