import { backstopRules } from '../../core/page/backstop-rules.ts';
import type { Reach } from '../../core/page/reach.ts';
import { setTabRules } from '../../platform/page/tab-rules.ts';
import type { Stage } from './stage.ts';

/** Keeps the browser's own rules for a fenced tab in step with the scope, and with the origins that its pages name. */
export class Backstop {
  readonly #stage: Stage;
  readonly #reach: Reach;
  #last = { rules: [] as unknown, state: '', text: '', installed: Promise.resolve() };

  constructor(stage: Stage, reach: Reach) {
    this.#stage = stage;
    this.#reach = reach;
  }

  /** Resolves once they are in force. A page is given nothing before then. */
  keepUp(isIdle: boolean): Promise<void> {
    const { key, tabId, isClosed } = this.#stage;
    const { rules, origins } = this.#reach.bounds();
    const state = `${isIdle} ${origins.toSorted().join()}`;
    const last = this.#last;
    if (isClosed || (last.rules === rules && last.state === state)) return last.installed;
    const wanted = backstopRules({ rules, origins: origins.toSorted(), key, isIdle });
    const text = JSON.stringify(wanted);
    this.#last = { rules, state, text, installed: text === last.text ? last.installed : setTabRules(tabId, wanted) };
    return this.#last.installed;
  }
}
