import { remember } from '../platform/storage/session-memory.ts';
import type { Problems } from './problems.ts';

/**
 * Cancelling calls is not enough to stop a client that simply makes the next one. So after Stop, every request
 * asks, in every mode, until the tester resumes, approves one or writes to the agent.
 */
export class StopLatch {
  engaged = false;
  readonly #problems: Problems;

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  engage(): void {
    this.#set(true);
    this.#problems.raise('stopped', 'Stopped. Until you resume or write to the agent, every request asks first.', {
      label: 'Resume',
      run: async () => this.release(),
    });
  }

  release(): void {
    if (this.engaged) this.#set(false);
    this.#problems.clear('stopped');
  }

  #set(stopped: boolean): void {
    this.engaged = stopped;
    this.#problems.watch('remember Stop', remember({ stopped }));
  }
}
