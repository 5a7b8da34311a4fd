import { AbstractAgent, type AgentSubscriber, type BaseEvent } from '@ag-ui/client';
import { type Observable, ReplaySubject } from 'rxjs';

/**
 * One run as an AG-UI agent, whose client checks the events and assembles its messages. It starts with no history,
 * because every delta costs a pass over all the messages that an agent holds.
 */
export class RunReader extends AbstractAgent {
  readonly events = new ReplaySubject<BaseEvent>();

  override run(): Observable<BaseEvent> {
    return this.events;
  }

  /** Resolves once `events` is complete and all of it has been applied. */
  async read(subscriber: AgentSubscriber): Promise<void> {
    await this.runAgent({}, subscriber);
  }
}
