import type { TabRule } from '../../core/page/backstop-rules.ts';
import { Serial } from '../../core/waiting.ts';

/** Above the ids of the rules that set a request's headers. */
const FIRST_ID = 1e9;

const serial = new Serial();

async function isSupported({ condition: { regexFilter: regex } }: TabRule): Promise<boolean> {
  if (regex === undefined) return true;
  return (await chrome.declarativeNetRequest.isRegexSupported({ regex, isCaseSensitive: false })).isSupported;
}

function ruleFor(
  tabId: number,
  id: number,
  { coversOrphans, condition, ...rule }: TabRule,
): chrome.declarativeNetRequest.Rule {
  // Egress belongs to no tab either.
  const whose = coversOrphans
    ? { tabIds: [tabId, -1], excludedInitiatorDomains: [chrome.runtime.id] }
    : { tabIds: [tabId] };
  return { ...rule, id, condition: { ...condition, ...whose } };
}

export async function tabsWithRules(): Promise<number[]> {
  const rules = await chrome.declarativeNetRequest.getSessionRules();
  return rules.flatMap(({ condition }) => condition.tabIds ?? []).filter((id) => id >= 0);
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
      removeRuleIds: present.filter(({ condition }) => condition.tabIds?.includes(tabId)).map(({ id }) => id),
      addRules: rules
        .filter((_, index) => supported[index])
        .map((rule, index) => ruleFor(tabId, lastId + index + 1, rule)),
    });
  });
}
