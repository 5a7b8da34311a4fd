import 'fake-indexeddb/auto';
import { catalog } from '../../../lib/catalog/index.ts';
import { parseInput } from '../../../lib/catalog/input.ts';
import { newEngagement } from '../../../lib/core/engagement.ts';
import { runHandler } from '../../../lib/engine/dispatch/capabilities.ts';
import { Problems } from '../../../lib/engine/problems.ts';
import { State } from '../../../lib/engine/state.ts';
import { Workspace } from '../../../lib/engine/workspace.ts';
import { exchange } from '../traffic/fixtures.ts';

export const SHOP = 'https://shop.test';
export const SESSION = 'Zk3vQ9xT7bLw2RmP8sYd4HnC';

/**
 * Real handlers over a real workspace. The dispatcher's last pass of masking is left out, so a test sees what a handler
 * itself would let through.
 */
export async function openShop(rules = ['shop.test']) {
  const engagement = newEngagement('Test', '');
  const state = new State(engagement);
  const workspace = await Workspace.open(engagement, { state, problems: new Problems(state) });
  const configure = (scope) => workspace.configure({ ...engagement, scope }, []);
  const setScope = (texts) => configure(texts.map((text) => ({ effect: 'include', text })));
  setScope(rules);
  const engagements = {
    addRules: async (added) => configure([...workspace.engagement.scope, ...added]),
    removeRule: async (rule) => configure(workspace.engagement.scope.filter(({ text }) => text !== rule.text)),
  };

  /** `url` may be a path on the shop. A `body` that is not text or bytes is sent as JSON. */
  const add = ({ url = '/', body = '', source = 'browser', answers = [], ...sketch } = {}) => {
    const isJson = typeof body !== 'string' && !(body instanceof Uint8Array);
    const built = exchange({
      url: url.startsWith('/') ? SHOP + url : url,
      ...(isJson ? { type: 'application/json', body: JSON.stringify(body) } : { body }),
      ...sketch,
    });
    const response = { ...built.response, headers: [...built.response.headers, ...answers] };
    return workspace.history.add({ ...built, source, response });
  };

  return {
    workspace,
    setScope,
    add,
    addAll: (sketches) =>
      Promise.all(sketches.map((sketch) => add(typeof sketch === 'string' ? { url: sketch } : sketch))),
    call: async (tool, args = {}) =>
      runHandler(tool, parseInput(catalog[tool], args), { engagements, desk: { workspace } } as never, {
        caller: { actor: 'agent' },
        signal: new AbortController().signal,
      }),
  };
}
