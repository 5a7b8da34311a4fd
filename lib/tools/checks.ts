import { CUSTOM_CHECK_EXAMPLE, parseCustomCheck } from '../core/checks/custom.ts';
import { BUILT_IN_CHECKS } from '../core/checks/index.ts';
import { CONTENT_TOKENS, counted, fitLines, pageOf } from '../core/describe/budget.ts';
import { parseQuery } from '../core/query/parse.ts';
import { ACTIVE_CHECKS } from '../core/scan/checks/index.ts';
import { describeFinding } from './findings.ts';
import type { Handler, Planner } from './handler.ts';

export const scanPassive: Handler<'scan_passive'> = async ({ query }, { checks, findings }) => {
  const { read, findingIds, failures } = await checks.scan(query?.trim() ? parseQuery(query) : undefined);
  const raised = (await findings.list()).filter(({ id }) => findingIds.has(id));
  const broken = Array.from(failures, ([id, why]) => `The check ${id} broke on some traffic: ${why}`);
  const lines = fitLines([...broken, ...raised.map(describeFinding)], CONTENT_TOKENS);
  const more = lines.length < broken.length + raised.length ? ['[list_findings has the rest.]'] : [];
  return [`Checked ${counted(read, 'exchange')}: ${counted(raised.length, 'finding')}.`, ...lines, ...more].join('\n');
};

export const listChecks: Handler<'list_checks'> = ({ offset = 0 }, { checks }) => {
  const lines = [
    `A custom check looks like ${JSON.stringify(JSON.parse(CUSTOM_CHECK_EXAMPLE))}`,
    'Active checks, which only an audit runs, and what they send:',
    ...ACTIVE_CHECKS.map(({ id, severity, cwe, impact }) => `${id} ${severity} CWE-${cwe}: ${impact}`),
    'Passive checks, which read stored traffic and send nothing:',
    ...checks.custom.map(({ id, severity, title }) => `${id} (custom) ${severity}: ${title}`),
    ...BUILT_IN_CHECKS.map(({ id, severity, cwe, title }) => `${id} ${severity} CWE-${cwe}: ${title}`),
  ];
  return pageOf(lines, offset, (line) => line).join('\n');
};

export const planSaveCheck: Planner<'save_check'> = ({ check }) => {
  const { id, title } = parseCustomCheck(check);
  return { summary: `Save the custom check ${id}, “${title}”` };
};

export const saveCheck: Handler<'save_check'> = async ({ check }, { checkEditor }) => {
  const parsed = parseCustomCheck(check);
  await checkEditor.save(parsed);
  return `Saved ${parsed.id}. It runs on new traffic; scan_passive runs it on what is stored.`;
};

export const planDeleteCheck: Planner<'delete_check'> = ({ id }) => ({ summary: `Delete the custom check ${id}` });

export const deleteCheck: Handler<'delete_check'> = async ({ id }, { checkEditor }) => {
  await checkEditor.delete(id);
  return `Deleted ${id}. Its findings stay.`;
};
