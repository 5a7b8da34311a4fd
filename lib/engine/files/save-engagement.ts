import { errorMessage } from '../../core/errors.ts';
import {
  SAVED_FORMAT,
  SAVED_VERSION,
  type SavedHead,
  type SavedLine,
  writeLine,
} from '../../core/formats/saved-lines.ts';
import { counted } from '../../core/describe/budget.ts';
import { writeBlob } from '../../core/formats/write-blob.ts';
import { parseQuery } from '../../core/query/parse.ts';
import { dumpStores } from '../../platform/storage/store-dump.ts';
import type { Chat } from '../chat/chat.ts';
import type { Engine } from '../engine.ts';
import type { Workspace } from '../workspace.ts';
import { logDone } from './logged.ts';
import { exchangesOf, messagesOf } from './read-traffic.ts';
import type { Control } from './transfers.ts';

const PROBLEM = 'save every conversation';

/** `missing` collects the reason for each conversation that could not be had. */
async function* sessionLines(chat: Chat, engagementId: string, missing: string[]): AsyncGenerator<SavedLine> {
  const waiting = await chat.deliverWaiting();
  for (const { id, title } of chat.sessions.of(engagementId)) {
    try {
      const archive = await chat.archives.read(id);
      if (archive) yield { kind: 'session', id, archive };
      if (waiting.has(id)) missing.push('The agent server has not taken its latest message.');
      // One with no title has never had a message.
      else if (!archive && title !== '') missing.push('The agent server does not have it.');
    } catch (error) {
      missing.push(errorMessage(error));
    }
  }
}

/** The stores come last, so that they hold every secret that the conversations and the traffic refer to. */
async function* contentLines(workspace: Workspace, control: Control): AsyncGenerator<SavedLine> {
  const { traffic, secrets, seenHosts, db } = workspace;
  const ids = await traffic.search(parseQuery(''), { signal: control.signal });
  for await (const exchange of exchangesOf(traffic, ids, control)) {
    yield { kind: 'exchange', exchange };
    for await (const page of messagesOf(traffic, exchange.id, control.signal)) {
      for (const message of page) yield { kind: 'message', exchangeId: exchange.id, message };
    }
  }
  await Promise.all([secrets.save(), seenHosts.save()]);
  for await (const row of dumpStores(db)) yield { kind: 'row', ...row };
}

export async function saveEngagement(
  { chat, problems }: Engine,
  workspace: Workspace,
  control: Control,
): Promise<Blob> {
  const { engagement, traffic } = workspace;
  const missing: string[] = [];
  async function* text(): AsyncGenerator<string> {
    yield `${JSON.stringify({ format: SAVED_FORMAT, version: SAVED_VERSION, engagement } satisfies SavedHead)}\n`;
    let lines = 1;
    for (const part of [sessionLines(chat, engagement.id, missing), contentLines(workspace, control)]) {
      for await (const line of part) {
        control.signal.throwIfAborted();
        lines++;
        yield writeLine(line);
      }
    }
    yield writeLine({ kind: 'end', lines, nextId: traffic.nextId, missingSessions: missing.length });
  }

  const file = await writeBlob(text(), 'application/gzip');
  const without = `without all or part of ${counted(missing.length, 'conversation')}. ${missing[0]}`;
  if (missing.length === 0) problems.clear(PROBLEM);
  else problems.raise(PROBLEM, `"${engagement.name}" was saved ${without} Save it again before you delete it.`);
  // Logged afterwards, or the file would record its own saving as unfinished.
  await logDone(workspace, 'Save the engagement to a file', missing.length === 0 ? 'Saved.' : `Saved ${without}`);
  return file;
}
