import type { ToolName } from '../../lib/catalog/index.ts';

/** What the calls refer to. The history is imported, and `live` is an exchange with the loopback site at `origin`. */
export interface Subjects {
  origin: string;
  live: number;
  stream: number;
  /** What the latest result that held one gave. */
  task: string;
  finding: string;
  ref: string;
}

export type ToolCall = [tool: ToolName, args: (subjects: Subjects) => Record<string, unknown>, note?: string];

const NONE = (): Record<string, unknown> => ({});
const LIVE = 'host:127.0.0.1 path:/orders/ source:browser';
const JWT = `${['{"alg":"none"}', '{"sub":"7"}'].map((part) => Buffer.from(part).toString('base64url')).join('.')}.`;
const DEFINITION = JSON.stringify({ openapi: '3.0.0', paths: { '/v3/stock/{id}': { get: {} } } });
const CHECK = {
  id: 'banner',
  title: 'Banner',
  severity: 'info',
  description: 'A banner.',
  remedy: 'Remove it.',
  conditions: [{ part: 'response.headers', matches: '^x-banner:' }],
};

/** Every tool, in an order in which each finds what it needs. Those that send reach only the loopback site. */
export const TOOL_CALLS: readonly ToolCall[] = [
  ['get_scope', NONE],
  ['check_scope', ({ origin }) => ({ url: origin })],
  ['add_to_scope', () => ({ rule: 'other.test' })],
  ['remove_from_scope', () => ({ rule: 'other.test' })],
  ['search_traffic', () => ({ query: '' }), 'everything'],
  ['search_traffic', () => ({ query: 'path:/wiki/ status:404' }), 'path and status'],
  ['search_traffic', () => ({ query: 'invoice-bravo' }), 'a rare word anywhere'],
  ['search_traffic', () => ({ query: 'res.body:5521907' }), 'a number'],
  ['search_traffic', () => ({ query: 'res.body:title' }), 'a common word'],
  ['summarize_traffic', () => ({ by: 'status' }), 'status'],
  ['summarize_traffic', () => ({ by: 'route' }), 'route'],
  ['get_exchange', () => ({ id: 1 })],
  ['read_body', () => ({ id: 2, part: 'response', json_path: '$.data[*].id' })],
  ['list_stream_messages', ({ stream }) => ({ id: stream })],
  ['compare_exchanges', () => ({ id: 1, other_id: 2 })],
  ['annotate_exchange', () => ({ id: 3, tags: ['seen'] })],
  ['get_site_map', NONE],
  ['describe_endpoint', () => ({ id: 1 })],
  ['add_to_site_map', () => ({ url: 'https://api.example.test/v3/admin' })],
  ['import_api_definition', () => ({ text: DEFINITION, base_url: 'https://api.example.test' })],
  ['analyze_scripts', NONE],
  ['analyze_tokens', () => ({ name: 'session' })],
  ['encode_decode', () => ({ input: 'a b', steps: ['url_encode'] })],
  ['compute_hash', () => ({ input: 'a' })],
  ['inspect_jwt', () => ({ token: JWT })],
  ['draft_request', () => ({ id: 1 })],
  ['send_request', ({ origin }) => ({ method: 'GET', url: `${origin}/orders/9` })],
  ['replay_request', ({ live }) => ({ id: live })],
  ['save_identity', ({ live }) => ({ name: 'ann', exchange_id: live })],
  ['list_identities', NONE],
  ['check_identity', ({ live }) => ({ name: 'ann', id: live })],
  ['compare_access', ({ live }) => ({ id: live })],
  ['run_access_matrix', () => ({ query: LIVE })],
  ['replay_batch', () => ({ query: LIVE })],
  ['list_insertion_points', ({ live }) => ({ id: live })],
  ['save_payload_list', () => ({ name: 'ids', range: '1-900' })],
  ['list_payload_lists', NONE],
  ['fuzz_request', ({ live }) => ({ id: live, points: ['path:2'], lists: ['ids'] })],
  ['list_tasks', NONE],
  ['get_task', ({ task }) => ({ task_id: task })],
  ['pause_task', ({ task }) => ({ task_id: task })],
  ['resume_task', ({ task }) => ({ task_id: task })],
  ['cancel_task', ({ task }) => ({ task_id: task })],
  ['save_scan_config', () => ({ name: 'short', max_pages: 2, max_requests: 20 })],
  ['list_scan_configs', NONE],
  ['audit_requests', () => ({ query: LIVE, config: 'short' })],
  ['crawl', ({ origin }) => ({ url: `${origin}/`, config: 'short' })],
  ['crawl_and_audit', ({ origin }) => ({ url: `${origin}/`, config: 'short' })],
  ['list_checks', NONE],
  ['save_check', () => ({ check: JSON.stringify(CHECK) })],
  ['delete_check', () => ({ id: CHECK.id })],
  ['scan_passive', NONE],
  ['create_callback', NONE],
  ['poll_callbacks', NONE],
  ['create_finding', ({ live }) => ({ title: 'Open order', severity: 'low', evidence: [live] })],
  ['update_finding', ({ finding }) => ({ id: finding, severity: 'medium' })],
  ['get_finding', ({ finding }) => ({ id: finding })],
  ['retest_finding', ({ finding }) => ({ id: finding })],
  ['delete_finding', ({ finding }) => ({ id: finding })],
  ['list_findings', NONE],
  ['generate_report', () => ({ format: 'html' })],
  ['list_tabs', NONE],
  ['navigate_page', ({ origin }) => ({ url: `${origin}/form` })],
  ['snapshot_page', NONE],
  ['interact_with_page', ({ ref }) => ({ action: 'hover', ref })],
  ['inspect_storage', NONE],
  ['read_page_events', NONE],
  ['take_screenshot', NONE],
  ['ask_user_to_act', () => ({ request: 'Sign in.' })],
  ['save_script', () => ({ name: 'count', code: 'return ids(await tools.search_traffic({ query: "" })).length' })],
  ['list_scripts', NONE],
  ['run_script', () => ({ name: 'count' })],
  ['save_note', () => ({ text: 'Orders are numbered.' })],
  ['list_notes', NONE],
];
