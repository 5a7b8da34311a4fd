import { type BaseEvent, EventType } from '@ag-ui/client';
import type { EventSourceMessage } from 'eventsource-parser';
import { z } from 'zod';
import type { ChatItem, ChatSession, ChatUpdate, DraftAttachment } from '../../core/chat.ts';
import { parseOrExplain } from '../../core/errors.ts';
import type { TaskRecord } from '../../core/task.ts';
import type { Errand, ProfileDb } from '../../platform/storage/profile-db.ts';
import { customEvent, parseEventId } from '../../protocol/events.ts';
import {
  chatMessage,
  MAX_MESSAGE_CHARS,
  sessionChanges,
  sessionDetail,
  sessionInfo,
  type SessionInfo,
  sessionList,
} from '../../protocol/sessions.ts';
import { describeTask } from '../../tools/tasks.ts';
import type { Connection, Link } from '../link/link.ts';
import type { Reporting } from '../problems.ts';
import type { Workspace } from '../workspace.ts';
import { Archives } from './archives.ts';
import { renderAttachment } from './attachments.ts';
import { messageItem } from './conversation.ts';
import { claim, deliver, unlessMissing } from './courier.ts';
import { Outbox } from './outbox.ts';
import { Sessions } from './sessions.ts';
import { type Snapshot, Transcript } from './transcript.ts';

/** Only the type is checked here. The AG-UI client checks the rest. */
const baseEvent = z.looseObject({ type: z.enum(EventType) });

/** The extension's side of every conversation. All that it sends is masked first, and stored until it is taken. */
export class Chat {
  readonly sessions: Sessions;
  readonly archives: Archives;
  readonly #outbox: Outbox;
  readonly #transcripts = new Map<string, Transcript>();
  readonly #reporting: Reporting;
  readonly #link: () => Link;
  readonly #workspace: () => Workspace;

  constructor(db: ProfileDb, reporting: Reporting, link: () => Link, workspace: () => Workspace) {
    this.#reporting = reporting;
    this.#link = link;
    this.#workspace = workspace;
    this.sessions = new Sessions(db, reporting.state, () => workspace().engagement.id);
    this.archives = new Archives(this.sessions, link);
    this.#outbox = new Outbox(db, reporting.problems, {
      isOnline: () => link().connection !== undefined,
      deliver: (errand) => this.#deliver(errand),
      changed: (errand) => ('sessionId' in errand ? this.#transcripts.get(errand.sessionId)?.changed() : undefined),
    });
  }

  async restore(): Promise<void> {
    await Promise.all([this.sessions.restore(), this.#outbox.restore()]);
  }

  async connected(connection: Connection): Promise<void> {
    const restoring = this.archives.deliverAll();
    this.#reporting.problems.watch('restore a saved conversation, which is kept', restoring);
    await Promise.allSettled([restoring]);
    for (const info of await this.#listOnServer()) {
      await this.sessions.adopt(info);
      if (info.connectionId === null) this.sessions.setElsewhere(info.id, false);
    }
    // A Stop that is still waiting goes first, so that it is not overtaken by the run that it ends.
    await this.#outbox.flush();
    await Promise.all(this.sessions.runningHere().map((id) => claim(connection, id).catch(unlessMissing)));
    await Promise.all(Array.from(this.#transcripts.values(), (transcript) => transcript.load()));
  }

  receive({ id = '', data }: EventSourceMessage): void {
    const place = parseEventId(id);
    if (!place) return;
    const { sessionId, sequence } = place;
    const event = baseEvent.parse(JSON.parse(data));
    const work = Promise.all([
      this.#note(sessionId, event),
      this.#transcripts.get(sessionId)?.receive(sequence, event),
    ]);
    this.#reporting.problems.watch('follow a conversation', work);
  }

  async watch(sessionId: string, watcher: (update: ChatUpdate) => void, until: AbortSignal): Promise<void> {
    const known = this.#transcripts.get(sessionId);
    const transcript =
      known ??
      new Transcript(
        sessionId,
        () => this.#waiting(sessionId),
        () => this.#snapshot(sessionId),
      );
    this.#transcripts.set(sessionId, transcript);
    transcript.watchers.add(watcher);
    until.addEventListener('abort', () => {
      transcript.watchers.delete(watcher);
      if (transcript.watchers.size === 0) this.#transcripts.delete(sessionId);
    });
    if (known || !this.#link().connection) transcript.changed(0);
    else await transcript.load();
  }

  async send(sessionId: string, text: string, drafts: readonly DraftAttachment[]): Promise<void> {
    if (text.trim() === '' && drafts.length === 0) throw new Error('Write a message first.');
    if (text.length > MAX_MESSAGE_CHARS) throw new Error(`A message can hold ${MAX_MESSAGE_CHARS} characters at most.`);
    const workspace = this.#workspace();
    const attachments = await Promise.all(drafts.map((draft) => renderAttachment(draft, workspace)));
    const { engagementId, texts } = await this.mask(sessionId, [text]);
    const message = parseOrExplain(chatMessage, { id: crypto.randomUUID(), text: texts[0], attachments });
    await this.#outbox.add({ kind: 'message', engagementId, sessionId, message });
  }

  async mask(sessionId: string, texts: readonly string[]): Promise<{ engagementId: string; texts: string[] }> {
    const { secrets } = this.#workspace();
    const { engagementId } = await this.sessions.bind(parseOrExplain(sessionInfo.shape.id, sessionId));
    const masked = texts.map((text) => secrets.vault.maskTyped(text));
    await secrets.save();
    return { engagementId, texts: masked };
  }

  async tell(task: TaskRecord, engagementId: string): Promise<void> {
    const { sessionId, id, state, done, message = '' } = task;
    if (!this.sessions.has(sessionId)) return;
    const text = this.#workspace().secrets.lens.text(`A task has stopped: ${describeTask(task)}\n${message}`);
    // The id is the same if this is repeated after a restart, so the agent hears it once.
    const notice = { id: `${id}-${task.startedAt}-${state}-${done}`, kind: 'notice' as const, text, attachments: [] };
    await this.#outbox.add({ kind: 'message', engagementId, sessionId, message: notice });
  }

  /** Gives the server what it has yet to hear, and says which sessions still have a message waiting. */
  async deliverWaiting(): Promise<Set<string>> {
    await this.#outbox.flush();
    return new Set(this.#sessionsWaiting());
  }

  async stopRuns(): Promise<void> {
    const sessionIds = new Set([...this.sessions.runningHere(), ...this.#sessionsWaiting()]);
    await Promise.all(Array.from(sessionIds, (sessionId) => this.#outbox.add({ kind: 'stop', sessionId })));
  }

  async update(sessionId: string, changes: { title?: string; archived?: boolean }): Promise<void> {
    const [title] = changes.title === undefined ? [] : (await this.mask(sessionId, [changes.title.trim()])).texts;
    const body = parseOrExplain(sessionChanges, { ...changes, title });
    await this.sessions.adopt(
      sessionInfo.parse(await this.#link().require().client.request('PATCH', `/sessions/${sessionId}`, { body })),
    );
  }

  async deleteSession(sessionId: string): Promise<void> {
    await this.#outbox.discard((errand) => errand.kind === 'message' && errand.sessionId === sessionId);
    await this.archives.discard([sessionId]);
    await this.#outbox.add({ kind: 'delete-session', sessionId });
    await this.sessions.forget(({ id }) => id === sessionId);
  }

  async deleteEngagement(engagementId: string): Promise<void> {
    await this.#outbox.discard((errand) => errand.kind === 'message' && errand.engagementId === engagementId);
    await this.#outbox.add({ kind: 'delete-engagement', engagementId });
    await this.forgetEngagement(engagementId);
  }

  /** Only in this browser. */
  async forgetEngagement(engagementId: string): Promise<void> {
    await this.archives.discard(this.sessions.of(engagementId).map(({ id }) => id));
    await this.sessions.forget((record) => record.engagementId === engagementId);
  }

  async otherSessions(): Promise<ChatSession[]> {
    const others = (await this.#listOnServer()).filter(({ id }) => !this.sessions.has(id));
    return others.map(({ id, title, archived, running, updatedAt }) => ({
      id,
      title,
      archived,
      running,
      updatedAt,
      elsewhere: true,
    }));
  }

  async claim(sessionId: string): Promise<void> {
    const connection = this.#link().require();
    const { engagementId } = await this.sessions.bind(sessionId);
    await this.sessions.adopt(await claim(connection, sessionId, engagementId));
    this.sessions.setElsewhere(sessionId, false);
  }

  async #deliver(errand: Errand): Promise<void> {
    const takeOver =
      errand.kind === 'message' && (errand.message.kind === 'user' || !this.sessions.isElsewhere(errand.sessionId));
    // Otherwise the message would start an empty session under the id of one that is still to be restored.
    if (errand.kind === 'message') await this.archives.deliver(errand.sessionId);
    await deliver(this.#link().require(), errand, takeOver);
    if (takeOver) this.sessions.setElsewhere(errand.sessionId, false);
  }

  async #note(sessionId: string, event: BaseEvent): Promise<void> {
    if (event.type === EventType.RUN_STARTED) this.sessions.setRunning(sessionId, true);
    if (event.type === EventType.RUN_FINISHED || event.type === EventType.RUN_ERROR)
      this.sessions.setRunning(sessionId, false);
    const custom = event.type === EventType.CUSTOM ? customEvent.safeParse(event).data : undefined;
    if (custom?.name === 'sidescope.session_renamed') await this.sessions.change(sessionId, custom.value);
    if (custom?.name === 'sidescope.user_message_persisted')
      await this.sessions.change(sessionId, { updatedAt: event.timestamp ?? Date.now() });
  }

  #sessionsWaiting(): string[] {
    return this.#outbox.list().flatMap((errand) => (errand.kind === 'message' ? [errand.sessionId] : []));
  }

  #waiting(sessionId: string): ChatItem[] {
    return this.#outbox
      .list()
      .flatMap((errand) =>
        errand.kind === 'message' && errand.sessionId === sessionId ? [messageItem(errand.message, false)] : [],
      );
  }

  async #snapshot(sessionId: string): Promise<Snapshot> {
    const reply = await this.#link().require().client.request('GET', `/sessions/${sessionId}`).catch(unlessMissing);
    if (reply === undefined) return { sequence: 0, events: [] };
    const { sequence, events } = sessionDetail.parse(reply);
    return { sequence, events: z.array(baseEvent).parse(events) };
  }

  async #listOnServer(): Promise<SessionInfo[]> {
    return sessionList.parse(await this.#link().require().client.request('GET', '/sessions')).sessions;
  }
}
