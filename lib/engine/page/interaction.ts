import { shorten } from '../../core/describe/budget.ts';
import { resolveTyped } from '../../core/page/typed-text.ts';
import { kindOfName } from '../../core/secrets/names.ts';
import { findSpot, focusOn, readElement, setValue } from '../../platform/page/element-scripts.ts';
import { evaluateOn } from '../../platform/page/evaluate.ts';
import { keyNamed } from '../../platform/page/input.ts';
import type { Action } from '../../tools/page/needs.ts';
import type { Workspace } from '../workspace.ts';
import { isolatedWorld, type LiveFrame } from './frames.ts';
import type { Refs } from './refs.ts';
import type { Tab } from './tab.ts';

const VERBS = { click: 'Click', hover: 'Hover over', type: 'Type', select: 'Choose', press: 'Press' };
/** Any other key could edit a secret, and what was left of it would show in the next request. */
const HARMLESS_KEYS = ['Tab', 'Escape'];

export interface Interaction {
  summary: string;
  host: string;
  concerns: string[];
  /** Differs once the element, or what it would do, has changed. */
  print: string;
  perform(): Promise<void>;
}

/** A frame with no address of its own belongs to the nearest one around it that has. */
function ownerUrl(frame: LiveFrame, frames: readonly LiveFrame[]): string {
  const parent = frames.find(({ id }) => id === frame.parentId);
  return parent && !frame.url.startsWith('http') ? ownerUrl(parent, frames) : frame.url;
}

/** Works out an action from the element as it is now. The card and the action itself both get it from here. */
export async function planInteraction(
  tab: Tab,
  refs: Refs,
  asked: Action,
  { secrets, scope }: Workspace,
): Promise<Interaction> {
  const { action, submit } = asked;
  const { lens, vault } = secrets;
  const gone = new Error(
    `There is no element ${shorten(asked.ref, 20)} on the page now. Call snapshot_page for fresh refs.`,
  );
  const element = refs.find(asked.ref);
  const frames = await tab.frames();
  const frame = frames.find(({ id, loaderId }) => id === element?.frameId && loaderId === element.loaderId);
  if (!element || !frame) throw gone;
  const world = await isolatedWorld(frame);
  const read = await evaluateOn(world, element.nodeId, readElement).catch(() => undefined);
  if (!read) throw gone;
  const { content, ...facts } = read;

  const needsText = action !== 'click' && action !== 'hover';
  if (needsText && asked.text === undefined) throw new Error(`Give text: what to ${action}.`);
  const given = action === 'press' ? keyNamed(asked.text ?? '') : (asked.text ?? '');
  const pageUrl = ownerUrl(frame, frames);
  const receivers = [pageUrl, ...(facts.form && scope.includes(facts.form.action) ? [facts.form.action] : [])];
  const typed = resolveTyped(vault, action === 'type' ? given : '', facts.names, receivers);
  const mayHoldSecret =
    element.holdsSecret || lens.text(content) !== content || facts.names.some((name) => kindOfName(name) !== undefined);
  const isHarmless = HARMLESS_KEYS.includes(given) || (given === 'Enter' && (!facts.isMultiline || content === ''));
  const editsSecret = action === 'press' && mayHoldSecret && !isHarmless;

  const what = needsText ? `${JSON.stringify(shorten(lens.text(given), 200))} in ` : '';
  const form = facts.form ? `, in a form for ${facts.form.method} ${shorten(lens.url(facts.form.action), 200)}` : '';
  const enter = action === 'type' && submit ? ', then press Enter' : '';
  const who = tab.identity === undefined ? '' : `, as ${tab.identity}`;
  return {
    summary: `${VERBS[action]} ${what}${element.label}${form}${enter}, on ${shorten(lens.url(pageUrl), 200)}${who}`,
    host: new URL(pageUrl).host,
    concerns: [...typed.concerns, ...(editsSecret ? ['The key could change a secret in this field.'] : [])],
    print: lens.text(JSON.stringify([tab.stage.tabId, element.ref, facts])),
    async perform() {
      const { nodeId } = element;
      if (action === 'click' || action === 'hover')
        return tab[action]({ ...(await evaluateOn(world, nodeId, findSpot)), frame });
      element.holdsSecret ||= editsSecret;
      if (action === 'press') return evaluateOn(world, nodeId, focusOn, false).then(() => tab.press(given));
      element.holdsSecret ||= typed.holdsSecret;
      if (!(await evaluateOn(world, nodeId, setValue, action === 'type' ? typed.text : given))) {
        if (action === 'select') throw new Error('That element is not a list. Click it, then click an option.');
        await evaluateOn(world, nodeId, focusOn, true);
        await (typed.text === '' ? tab.press('Delete') : tab.type(typed.text));
      }
      if (enter) await tab.press('Enter');
    },
  };
}
