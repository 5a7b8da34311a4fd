import type { EventSourceMessage } from 'eventsource-parser';
import { chatToMarkdown } from '../../core/chat-export.ts';
import type { ChatItem, DraftAttachment, SessionChanges, SessionMatch } from '../../core/chat.ts';
import { errorMessage, parseOrExplain } from '../../core/errors.ts';
import { Redactor } from '../../core/reports/printable.ts';
import type { TaskRecord } from '../../core/task.ts';
import type { ProfileDb } from '../../platform/storage/profile-db.ts';
import { ThreadStore } from '../../platform/storage/thread-store.ts';
import { parseEventId } from '../../protocol/events.ts';
import {
  type Attachment,
  chatMessage,
  MAX_MESSAGE_CHARS,
  MAX_SEARCH_CHARS,
  sessionChanges,
  sessionInfo,
} from '../../protocol/sessions.ts';
import { describeTask } from '../../tools/tasks.ts';
import type { Connection, Link } from '../link/link.ts';
import type { Problems, Reporting } from '../problems.ts';
import type { Workspace } from '../workspace.ts';
import { Archives } from './archives.ts';
import { renderAttachment } from './attachments.ts';
import { Conversation, messageItem } from './conversation.ts';
import { Feed } from './feed.ts';
import type { Host, Posting } from './host.ts';
import { EndpointSetting } from './outside/endpoint-setting.ts';
import { OutsideHost } from './outside/outside-host.ts';
import type { Tools } from './outside/run.ts';
import { baseEvent, ServerHost } from './server-host.ts';
import { Sessions } from './sessions.ts';

interface ChatHooks {
  link: () => Link;
  workspace: () => Workspace;
  tools: Tools;
  stopped: (sessionId: string) => Promise<void>;
}

/** The extension's side of every conversation, whichever host has it. All that it sends is masked first. */
export class Chat {
  readonly sessions: Sessions;
  readonly archives: Archives;
  readonly endpoint: EndpointSetting;
  readonly server: ServerHost;
  readonly outside: OutsideHost;
  readonly feed: Feed;
  readonly #problems: Problems;
  readonly #workspace: () => Workspace;

  constructor(db: ProfileDb, { state, problems }: Reporting, { link, workspace, tools, stopped }: ChatHooks) {
    const sessions = new Sessions(db, state, () => workspace().engagement.id);
    const store = new ThreadStore(db);
    this.sessions = sessions;
    this.#problems = problems;
    this.#workspace = workspace;
    this.archives = new Archives(sessions, store, link);
    this.endpoint = new EndpointSetting(db, state);
    this.feed = new Feed(sessions, problems, {
      isReachable: (id) => this.hostOf(id) === this.outside || link().connection !== undefined,
      snapshot: (id) => this.hostOf(id).snapshot(id),
      waiting: (id) => this.server.waiting(id).map((message) => messageItem(message, false)),
      stopped,
    });
    const { archives, endpoint, feed } = this;
    this.server = new ServerHost({ db, sessions, problems, archives, feed, link });
    this.outside = new OutsideHost({ store, endpoint, sessions, problems, tools, feed });
  }

  hostOf(sessionId: string): Host {
    return this.sessions.get(sessionId)?.outside ? this.outside : this.server;
  }

  async restore(): Promise<void> {
    await Promise.all([this.sessions.restore(), this.server.restore(), this.endpoint.restore()]);
  }

  async connected(connection: Connection): Promise<void> {
    const restoring = this.archives.deliverAll();
    this.#problems.watch('restore a saved conversation, which is kept', restoring);
    await Promise.allSettled([restoring]);
    await this.server.connected(connection);
    await this.feed.reload();
  }

  /** An event from the server, which has no say in a session with an outside agent. */
  receive({ id = '', data }: EventSourceMessage): void {
    const place = parseEventId(id);
    if (!place || this.hostOf(place.sessionId) !== this.server) return;
    this.feed.receive(place.sessionId, place.sequence, baseEvent.parse(JSON.parse(data)));
  }

  /** A session stays with the host that it began with. */
  async send(sessionId: string, text: string, drafts: readonly DraftAttachment[]): Promise<void> {
    const workspace = this.#workspace();
    const attachments = await Promise.all(drafts.map((draft) => renderAttachment(draft, workspace)));
    const posting = await this.#compose(sessionId, text, attachments);
    await this.hostOf(sessionId).post(posting);
  }

  async resend(sessionId: string, messageId: string, text: string): Promise<void> {
    const replaced = (await this.#items(sessionId)).find(({ id }) => id === messageId);
    if (replaced?.kind !== 'user') throw new Error('That message is no longer part of the conversation.');
    await this.hostOf(sessionId).replace(await this.#compose(sessionId, text, replaced.attachments), messageId);
  }

  async resume(sessionId: string): Promise<void> {
    await this.sessions.bind(sessionId);
    await this.hostOf(sessionId).resume(sessionId);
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
    await this.hostOf(sessionId).post({ engagementId, sessionId, message: notice });
  }

  deliverWaiting(): Promise<Set<string>> {
    return this.server.deliverWaiting();
  }

  async stopRuns(): Promise<void> {
    await Promise.all([this.outside.stopAll(), this.server.stopAll()]);
  }

  async update(sessionId: string, changes: SessionChanges): Promise<void> {
    const [title] = changes.title === undefined ? [] : (await this.mask(sessionId, [changes.title.trim()])).texts;
    await this.hostOf(sessionId).update(sessionId, parseOrExplain(sessionChanges, { ...changes, title }));
  }

  async search(typed: string): Promise<{ matches: SessionMatch[]; missed?: string }> {
    if (typed.length > MAX_SEARCH_CHARS) throw new Error(`A search can hold ${MAX_SEARCH_CHARS} characters at most.`);
    const { secrets, engagement } = this.#workspace();
    const words = secrets.vault.maskTyped(typed);
    await secrets.save();
    const matches = await this.outside.search(engagement.id, words);
    return this.server.search(engagement.id, words).then(
      (more) => ({ matches: [...matches, ...more] }),
      (error: unknown) => ({ matches, missed: errorMessage(error) }),
    );
  }

  /** Masked again, since a value may have become known as a secret after it was said. */
  async export(sessionId: string): Promise<string> {
    const redactor = new Redactor(this.#workspace().secrets.lens);
    const { title } = await this.sessions.bind(sessionId);
    return chatToMarkdown(title || 'Session', await this.#items(sessionId), (text) => redactor.text(text));
  }

  async deleteSession(sessionId: string): Promise<void> {
    await this.archives.discard([sessionId]);
    await this.hostOf(sessionId).delete(sessionId);
    await this.sessions.forget(({ id }) => id === sessionId);
  }

  async deleteEngagement(engagementId: string): Promise<void> {
    await this.server.deleteEngagement(engagementId);
    await this.forgetEngagement(engagementId);
  }

  /** Only in this browser. */
  async forgetEngagement(engagementId: string): Promise<void> {
    const records = this.sessions.of(engagementId);
    await this.archives.discard(records.map(({ id }) => id));
    for (const { id, outside } of records) if (outside) await this.outside.delete(id);
    await this.sessions.forget((record) => record.engagementId === engagementId);
  }

  async #compose(sessionId: string, text: string, attachments: readonly Attachment[]): Promise<Posting> {
    if (text.trim() === '' && attachments.length === 0) throw new Error('Write a message first.');
    if (text.length > MAX_MESSAGE_CHARS) throw new Error(`A message can hold ${MAX_MESSAGE_CHARS} characters at most.`);
    await this.sessions.bind(parseOrExplain(sessionInfo.shape.id, sessionId), this.endpoint.current !== undefined);
    const { engagementId, texts } = await this.mask(sessionId, [text]);
    const message = parseOrExplain(chatMessage, { id: crypto.randomUUID(), text: texts[0], attachments });
    return { engagementId, sessionId, message };
  }

  async #items(sessionId: string): Promise<readonly ChatItem[]> {
    return Conversation.itemsOf((await this.hostOf(sessionId).snapshot(sessionId)).events);
  }
}
