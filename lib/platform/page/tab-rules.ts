import type { TabRule } from '../../core/page/backstop-rules.ts';
import { Serial } from '../../core/waiting.ts';

type Rule = chrome.declarativeNetRequest.Rule;

const NO_TAB = -1;
/** Above the ids of the rules that set a request's headers. */
const FIRST_ID = 1e9;

const serial = new Serial();

async function isSupported({ condition: { regexFilter: regex } }: TabRule): Promise<boolean> {
  if (regex === undefined) return true;
  return (await chrome.declarativeNetRequest.isRegexSupported({ regex, isCaseSensitive: false })).isSupported;
}

/** A rule that is only for orphans names its tab by the negative id, which matches nothing. */
function ruleFor(tabId: number, id: number, { orphans, condition, ...rule }: TabRule): Rule {
  if (!orphans) return { ...rule, id, condition: { ...condition, tabIds: [tabId] } };
  const tabIds = [orphans === 'too' ? tabId : -tabId, NO_TAB];
  // Egress belongs to no tab either.
  return { ...rule, id, condition: { ...condition, tabIds, excludedInitiatorDomains: [chrome.runtime.id] } };
}

function ownersOf({ condition }: Rule): number[] {
  return (condition.tabIds ?? []).filter((id) => id !== NO_TAB).map(Math.abs);
}

export async function tabsWithRules(): Promise<number[]> {
  const rules = await chrome.declarativeNetRequest.getSessionRules();
  return rules.flatMap(ownersOf);
}

/** Replaces a tab's rules in one step. They outlive the worker. A pattern too large for the browser is left out. */
export function setTabRules(tabId: number, rules: readonly TabRule[]): Promise<void> {
  return serial.run(async () => {
    const [present, supported] = await Promise.all([
      chrome.declarativeNetRequest.getSessionRules(),
      Promise.all(rules.map(isSupported)),
    ]);
    const lastId = Math.max(FIRST_ID, ...present.map(({ id }) => id));
    await chrome.declarativeNetRequest.updateSessionRules({
      removeRuleIds: present.filter((rule) => ownersOf(rule).includes(tabId)).map(({ id }) => id),
      addRules: rules
        .filter((_, index) => supported[index])
        .map((rule, index) => ruleFor(tabId, lastId + index + 1, rule)),
    });
  });
}
