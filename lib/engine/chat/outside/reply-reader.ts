import {
  AbstractAgent,
  type AgentStateMutation,
  type AgentSubscriber,
  type AGUIEvent,
  type BaseEvent,
  EventType,
  type RunAgentInput,
} from '@ag-ui/client';
import { filter, from, map, type Observable, takeWhile, tap } from 'rxjs';
import { z } from 'zod';

/** Far above any real reply. The client's work for each event grows with the parts and the state that it holds. */
const MAX_EVENTS = 200_000;
const MAX_PARTS = 2000;
const MAX_TEXT_CHARS = 2_000_000;
const MAX_STATE_CHARS = 8_000_000;

/** Only that there is a type. The client checks the rest, and passes over types that it does not know. */
const typed = z.custom<BaseEvent>((value) => value instanceof Object && 'type' in value, 'It has no type.');

/** The chat shows none of these. An agent's own `CUSTOM` event must never pass for one of Sidescope's. */
const IGNORED = /^(?:RAW|CUSTOM|ACTIVITY_|STEP_)/;

function requireWithin(count: number, most: number, what: string): void {
  if (count > most) throw new Error(`Its reply passed ${most.toLocaleString('en')} ${what}.`);
}

/**
 * One reply of an outside agent as an AG-UI agent, whose client checks the events and assembles the messages and the
 * state. It starts with no history, because every delta costs a pass over all the messages that an agent holds.
 */
export class ReplyReader extends AbstractAgent {
  readonly #source: AsyncIterable<unknown>;
  readonly #onEvent: (event: AGUIEvent) => void;
  readonly #size = { events: 0, parts: 0, text: 0, state: 0 };

  /** `onEvent` gets checked events, and fails the reply if it throws. */
  constructor(source: AsyncIterable<unknown>, state: unknown, onEvent: (event: AGUIEvent) => void) {
    super({ initialState: state });
    this.#source = source;
    this.#onEvent = onEvent;
    this.#size.state = JSON.stringify(state).length;
  }

  override run(): Observable<BaseEvent> {
    return from(this.#source).pipe(
      tap(() => requireWithin(++this.#size.events, MAX_EVENTS, 'events')),
      map((event) => typed.parse(event)),
      takeWhile(({ type }) => type !== EventType.RUN_FINISHED && type !== EventType.RUN_ERROR, true),
    );
  }

  protected override apply(
    input: RunAgentInput,
    events: Observable<BaseEvent>,
    subscribers: AgentSubscriber[],
  ): Observable<AgentStateMutation> {
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the client has checked them by now
    const wanted = (events as Observable<AGUIEvent>).pipe(
      filter(({ type }) => !IGNORED.test(type)),
      // The client would take the messages of an echoed request for part of the reply.
      map((event) => (event.type === EventType.RUN_STARTED ? { ...event, input: undefined } : event)),
      tap((event) => {
        this.#weigh(event);
        this.#onEvent(event);
      }),
    );
    return super.apply(input, wanted, subscribers, { coalesce: true });
  }

  #weigh(event: AGUIEvent): void {
    const size = this.#size;
    if ('delta' in event && typeof event.delta === 'string') size.text += event.delta.length;
    else size.parts++;
    if (event.type === EventType.TOOL_CALL_RESULT) size.text += JSON.stringify(event.content).length;
    if (event.type === EventType.STATE_SNAPSHOT) size.state = JSON.stringify(event).length;
    if (event.type === EventType.STATE_DELTA) {
      // Each `copy` may double the state, so a few dozen would fill any memory.
      const copies = event.delta.filter(({ op }) => op === 'copy').length;
      size.state = (size.state + JSON.stringify(event.delta).length) * 2 ** copies;
    }
    requireWithin(size.parts, MAX_PARTS, 'parts');
    requireWithin(size.text, MAX_TEXT_CHARS, 'characters');
    requireWithin(size.state, MAX_STATE_CHARS, 'characters of state');
  }
}
