import type { DraftAttachment } from '../../core/chat.ts';
import { RESULT_TOKENS, shorten } from '../../core/describe/budget.ts';
import { describeExchange } from '../../core/describe/exchange.ts';
import { withoutFragment } from '../../core/exchange.ts';
import { maskExchange } from '../../core/masked-exchange.ts';
import { parseQuery } from '../../core/query/parse.ts';
import type { Pointed } from '../../platform/send-gesture.ts';
import { remember } from '../../platform/storage/session-memory.ts';
import { type Attachment, MAX_ATTACHMENTS, MAX_MESSAGE_CHARS } from '../../protocol/sessions.ts';
import type { State } from '../state.ts';
import type { Workspace } from '../workspace.ts';

const LABEL_CHARS = 120;

/** What the model is given of an attachment. */
export async function renderAttachment(draft: DraftAttachment, workspace: Workspace): Promise<Attachment> {
  const { lens, vault } = workspace.secrets;
  if (draft.kind === 'text')
    return { label: shorten(lens.text(draft.label), LABEL_CHARS), text: vault.maskTyped(draft.text) };
  const exchange = maskExchange(await workspace.requireInScope(draft.id), lens);
  return {
    label: shorten(`#${exchange.id} ${exchange.request.method} ${exchange.request.url}`, LABEL_CHARS),
    text: lens.text(describeExchange(exchange, RESULT_TOKENS)),
    exchangeId: exchange.id,
  };
}

async function latestExchange(address: string, { traffic }: Workspace): Promise<number | undefined> {
  const url = withoutFragment(address);
  const ids = await traffic.search(parseQuery(`url:${JSON.stringify(url.slice(0, 500))}`));
  const matches = ids.filter((id) => traffic.summary(id)?.url === url);
  return matches.find((id) => traffic.summary(id)?.source === 'browser') ?? matches[0];
}

/** The exchange behind what the tester pointed at. An address with none, such as an unvisited link, goes as text. */
export async function attachmentsFor(
  { pageUrl, targetUrl, selection }: Pointed,
  workspace: Workspace,
): Promise<DraftAttachment[]> {
  const { scope } = workspace;
  const address = targetUrl && scope.includes(targetUrl) ? targetUrl : pageUrl;
  if (!scope.includes(address))
    throw new Error('This page is not in scope. Add it from the Sidescope button on the toolbar.');

  const found = await latestExchange(address, workspace);
  const id = found ?? (await latestExchange(pageUrl, workspace));
  const drafts: DraftAttachment[] =
    id === undefined || !scope.includes(workspace.traffic.summary(id)?.url ?? '') ? [] : [{ kind: 'exchange', id }];
  if (found === undefined) drafts.push({ kind: 'text', label: 'Address, not recorded yet', text: address });
  if (selection && scope.includes(pageUrl)) drafts.push({ kind: 'text', label: 'Selected text', text: selection });
  return drafts;
}

/** The attachments that wait in the composer. */
export class Tray {
  readonly #state: State;

  constructor(state: State) {
    this.#state = state;
  }

  get items(): readonly DraftAttachment[] {
    return this.#state.current.attachments;
  }

  add(drafts: readonly DraftAttachment[]): Promise<void> {
    if (drafts.some((draft) => draft.kind === 'text' && draft.text.length > MAX_MESSAGE_CHARS)) {
      throw new Error(`An attachment can hold ${MAX_MESSAGE_CHARS} characters at most. Attach the part that matters.`);
    }
    const unique = new Map([...this.items, ...drafts].map((draft) => [JSON.stringify(draft), draft]));
    if (unique.size > MAX_ATTACHMENTS) throw new Error(`A message can have ${MAX_ATTACHMENTS} attachments at most.`);
    return this.set([...unique.values()]);
  }

  set(attachments: readonly DraftAttachment[]): Promise<void> {
    this.#state.set({ attachments });
    return remember({ attachments });
  }
}
