import { batch, computed, effect, signal, untracked } from '@preact/signals';
import type { ChatItem, ChatStatus, ChatUpdate } from '../core/chat.ts';
import { errorMessage } from '../core/errors.ts';
import type { ToolResult } from '../core/worker-api.ts';
import { isCommand } from './command-words.ts';
import { recall, remember } from './remembered.ts';
import { attempt } from './toast.ts';
import { applyUpdate, type LocalItem } from './transcript.ts';
import { saveFile } from './windows.ts';
import { connection, engagementId, state, worker } from './worker.ts';

export const sessionId = signal('');
/** Undefined until the worker has sent the open session. Each update changes the list in place, and wraps it anew. */
export const chat = signal<{ items: ChatItem[] }>();
export const chatStatus = signal<ChatStatus>({});
/** Undefined until its first message. */
export const openedSession = computed(() => state.sessions.find(({ id }) => id === sessionId.value));
/** Whether the open session is, or will be, with an outside agent. */
export const isOutside = computed(() => openedSession.value?.outside ?? Boolean(state.outsideAgent));
export const localItems = signal<readonly LocalItem[]>([]);
export const draft = signal('');

export function setDraft(text: string): void {
  draft.value = text;
  remember(`draft/${sessionId.value}`, text);
}

export function openSession(id: string): void {
  if (id === sessionId.value) return;
  remember('session', id);
  batch(() => {
    sessionId.value = id;
    chat.value = undefined;
    chatStatus.value = {};
    draft.value = recall(`draft/${id}`) ?? '';
  });
}

/** The same blank session is offered until it is used, so that a draft left in it can be found again. */
export function openNewSession(): void {
  const blank = recall('blank');
  const id =
    blank === undefined || state.sessions.some((session) => session.id === blank) ? crypto.randomUUID() : blank;
  remember('blank', id);
  localItems.value = localItems.value.filter((local) => local.sessionId !== id);
  openSession(id);
}

export async function deleteSession(id: string): Promise<void> {
  await worker.deleteSession(id);
  remember(`draft/${id}`, '');
  if (id === sessionId.value) openNewSession();
}

export async function exportSession(id: string): Promise<void> {
  saveFile('chat.md', await worker.exportSession(id));
}

function showUpdate(update: ChatUpdate): void {
  if (update.sessionId !== sessionId.value) return;
  chat.value = { items: applyUpdate(chat.value?.items ?? [], update) };
  if (update.status) chatStatus.value = update.status;
}

/** Keeps the panel on its engagement's session, through switches and restarts of the worker. */
export function followSessions(): void {
  // Updates that have queued up are drawn as one, or else a busy panel would fall ever further behind.
  const waiting: ChatUpdate[] = [];
  connection.onChat = (update) => {
    if (waiting.push(update) === 1) setTimeout(() => batch(() => waiting.splice(0).forEach(showUpdate)));
  };
  // The same session may be open in the side panel, the workbench and DevTools.
  addEventListener('storage', ({ key, newValue }) => {
    if (key?.endsWith(`/draft/${sessionId.value}`)) draft.value = newValue ?? '';
  });
  effect(() => {
    if (engagementId.value === '') return;
    const last = recall('session');
    untracked(() => (last === undefined ? openNewSession() : openSession(last)));
  });
  effect(() => {
    if (connection.generation.value > 0 && sessionId.value !== '') attempt(worker.watchSession(sessionId.value));
  });
}

/** Sends the draft, or runs it if it is a slash command. A refusal rejects, and leaves the text where it was. */
export async function submitDraft(): Promise<void> {
  const text = draft.value;
  const session = sessionId.value;
  if (isCommand(text)) {
    const { name, args } = (await import('./slash-command.ts')).parseCommand(text);
    setDraft('');
    void runCommand(name, args).then(({ outcome }) => {
      if (outcome !== 'done' && session === sessionId.value && draft.value === '') setDraft(text);
    });
    return;
  }
  await worker.sendMessage(session, text.trim());
  if (recall('blank') === session) remember('blank', '');
  if (session !== sessionId.value) remember(`draft/${session}`, '');
  // The tester may have typed on while the message was being stored.
  else if (draft.value.startsWith(text)) setDraft(draft.value.slice(text.length));
}

async function runCommand(tool: string, args: Record<string, unknown>): Promise<ToolResult> {
  const started: LocalItem = {
    sessionId: sessionId.value,
    position: chat.value?.items.length ?? 0,
    item: { id: crypto.randomUUID(), kind: 'tool', tool, args: JSON.stringify(args), status: 'running' },
  };
  localItems.value = [...localItems.value, started];
  const result = await worker
    .runTool(tool, args)
    .catch((error: unknown): ToolResult => ({ outcome: 'unknown', text: errorMessage(error) }));
  const ended = {
    ...started,
    item: { ...started.item, status: result.outcome, result: result.text, picture: result.image },
  };
  localItems.value = localItems.value.map((local) => (local === started ? ended : local));
  return result;
}
