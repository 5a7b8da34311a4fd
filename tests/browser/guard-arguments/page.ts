import { refOf } from '../page-support.ts';

let ref = 'e1';

/** Gives interact_with_page a field to act on. Its reference is known only once the page is open. */
export async function preparePage(tool: string, call, origin: string) {
  if (tool !== 'interact_with_page') return;
  ref = refOf((await call('navigate_page', { url: `${origin}/field` })).text, 'name=note');
}

/** For each tool of the group, the arguments with which it works, beside those that go by name. */
export const pageArguments = (_setting) => ({ interact_with_page: { action: 'type', ref, text: 'x' } });
