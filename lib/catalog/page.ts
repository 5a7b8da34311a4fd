import { z } from 'zod';
import { offset } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export type PageNeed = 'pages' | 'agentTab' | 'tester';

const tabId = z.int().optional().describe("Default: your tab, else the tester's");
const maxRequests = z.int().min(1).max(10_000).optional();

export const pageTools = {
  list_tabs: {
    title: 'List tabs',
    description: "Lists your own tab and the tester's in-scope tabs.",
    tier: 'allow',
    bucket: 'instant',
    needs: ['pages'],
    input: z.strictObject({}),
  },
  snapshot_page: {
    title: 'Snapshot page',
    description: 'Outlines a live page: text, links, forms and frames, with element refs.',
    tier: 'allow',
    bucket: 'inline',
    needs: ['pages'],
    input: z.strictObject({ tab_id: tabId, find: z.string().optional().describe('Only lines with this'), offset }),
  },
  inspect_storage: {
    title: 'Inspect storage',
    description: "Lists a page's cookies with their flags, and its storage keys. Values are handles.",
    tier: 'allow',
    bucket: 'inline',
    needs: ['pages'],
    input: z.strictObject({ tab_id: tabId, offset }),
  },
  read_page_events: {
    title: 'Read page events',
    description: "A page's console, errors, CSP violations, messages, dialogs and blocked requests, newest first.",
    tier: 'allow',
    bucket: 'inline',
    needs: ['pages'],
    input: z.strictObject({ tab_id: tabId, offset }),
  },
  take_screenshot: {
    title: 'Take screenshot',
    description: 'Pictures a page. Pixels are not masked, so prefer snapshot_page.',
    tier: 'locked',
    bucket: 'inline',
    needs: ['pages'],
    input: z.strictObject({ tab_id: tabId }),
  },
  navigate_page: {
    title: 'Navigate page',
    description: 'Loads a URL in your own fenced tab, which starts signed out, and outlines the page.',
    tier: 'gated',
    bucket: 'windowed',
    needs: ['agentTab'],
    input: z.strictObject({
      url: z.string(),
      identity: z.string().optional().describe('Start afresh as this user'),
      max_requests: maxRequests,
    }),
  },
  interact_with_page: {
    title: 'Interact with page',
    description: 'Acts on an element in your own tab, and outlines the page.',
    tier: 'gated',
    bucket: 'windowed',
    needs: ['agentTab'],
    input: z.strictObject({
      action: z.enum(['click', 'type', 'select', 'press', 'hover']),
      ref: z.string().describe('Such as e4'),
      text: z.string().max(100_000).optional().describe('Text, option or key'),
      submit: z.boolean().optional().describe('Enter after typing'),
      max_requests: maxRequests,
    }),
  },
  ask_user_to_act: {
    title: 'Ask the tester to act',
    description: 'Asks the tester to do what you cannot, such as a sign-in or a second factor.',
    tier: 'allow',
    changes: 'adds',
    bucket: 'background',
    needs: ['tester'],
    input: z.strictObject({ request: z.string().trim().min(1).max(500), url: z.string().optional() }),
  },
} as const satisfies ToolGroup;
