import { listedTools, type Tool } from '../catalog/index.ts';
import type { Engagement, ToolSetting } from '../core/engagement.ts';

type Overrides = Engagement['tools'];

function defaults({ tier }: Tool): Required<ToolSetting> {
  return { enabled: true, approval: tier === 'allow' ? 'act' : 'ask' };
}

export function toolSetting(overrides: Overrides, tool: Tool): Required<ToolSetting> {
  const { enabled = true, approval = defaults(tool).approval } = overrides[tool.name] ?? {};
  return { enabled, approval: tool.tier === 'locked' ? 'ask' : approval };
}

/** Only what differs from the catalog is stored, and a locked tool is never set to Act. */
export function changeTools(overrides: Overrides, tools: readonly Tool[], change: ToolSetting): Overrides {
  const changed = { ...overrides };
  for (const tool of tools) {
    const { enabled, approval } = { ...toolSetting(overrides, tool), ...change };
    const override: ToolSetting = {
      ...(!enabled && { enabled }),
      ...(tool.tier !== 'locked' && approval !== defaults(tool).approval && { approval }),
    };
    if (Object.keys(override).length > 0) changed[tool.name] = override;
    else delete changed[tool.name];
  }
  return changed;
}

/** What these tools are all set to, leaving out the locked ones; `undefined` when they differ. */
export function sharedApproval(overrides: Overrides, tools: readonly Tool[]): ToolSetting['approval'] {
  const [first, ...rest] = tools
    .filter(({ tier }) => tier !== 'locked')
    .map((tool) => toolSetting(overrides, tool).approval);
  return rest.every((approval) => approval === first) ? first : undefined;
}

export function searchTools(search: string): Map<string, Tool[]> {
  const wanted = search.trim().toLowerCase();
  const found = listedTools.filter(({ name, title, group, description }) =>
    [name, title, group, description].some((text) => text.toLowerCase().includes(wanted)),
  );
  return Map.groupBy(found, ({ group }) => group);
}
