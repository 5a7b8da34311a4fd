import { counted, fitLines } from '../core/describe/budget.ts';
import type { Handler } from './handler.ts';
import { describeRules } from './scope.ts';
import { describeTask } from './tasks.ts';

const MODES = {
  manual: 'Manual: the tester approves each request.',
  smart: 'Smart: unedited replays of browsed reads run; the tester approves the rest.',
  autonomous: 'Autonomous: requests within the scope run without asking.',
};

export const getSessionContext: Handler<'get_session_context'> = async (
  _,
  { scope, engagement, identities, notes, tasks },
) => {
  const names = identities.list().map(({ name, role }) => (role ? `${name} (${role})` : name));
  const { length: noted } = await notes.list();
  const open = tasks.list().filter(({ state }) => state === 'running' || state === 'paused');
  return [
    ...describeRules(scope, 400),
    `Mode: ${MODES[engagement.mode]}`,
    `Recording is ${engagement.recording ? 'on' : 'off'}.`,
    `Identities: ${[...fitLines(names, 150), 'nobody'].join(', ')}.`,
    ...(noted > 0 ? [`list_notes has ${counted(noted, 'note')} from earlier work.`] : []),
    ...fitLines(
      open.map((task) => `Open task: ${describeTask(task)}`),
      300,
    ),
  ].join('\n');
};
