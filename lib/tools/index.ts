import type { catalog, ToolName } from '../catalog/index.ts';
import { listStreamMessages, readBody } from './bodies.ts';
import { deleteCheck, listChecks, planDeleteCheck, planSaveCheck, saveCheck, scanPassive } from './checks.ts';
import { createFinding, deleteFinding, generateReport, getFinding, listFindings, updateFinding } from './findings.ts';
import { pageHandlers, pagePlanners } from './page/index.ts';
import { crawlHandlers, crawlPlanners } from './crawl/index.ts';
import { scanHandlers, scanPlanners } from './scan/index.ts';
import { fuzzHandlers, fuzzPlanners } from './fuzz/index.ts';
import { callbackHandlers, callbackPlanners } from './callbacks/index.ts';
import { scriptHandlers, scriptPlanners } from './scripts/index.ts';
import type { Handler, Planner } from './handler.ts';
import { getSessionContext } from './hidden.ts';
import { identityHandlers, identityPlanners } from './identities/index.ts';
import { listNotes, saveNote } from './notes.ts';
import {
  draftRequest,
  planReplayBatch,
  planReplayRequest,
  planSendRequest,
  replayBatch,
  replayRequest,
  sendRequest,
} from './requests.ts';
import { addToScope, checkScope, getScope, planAddToScope, planRemoveFromScope, removeFromScope } from './scope.ts';
import { addToSiteMap, describeEndpoint, getSiteMap, importApiDefinition } from './site-map.ts';
import { cancelTask, getTask, listTasks, pauseTask, planResumeTask, resumeTask } from './tasks.ts';
import { analyzeTokens, inspectJwt } from './tokens.ts';
import { annotateExchange, compareTwo, getExchange, searchTraffic, summarizeTraffic } from './traffic.ts';
import { computeHash, encodeDecode } from './utilities.ts';

export const handlers: { [N in ToolName]: Handler<N> } = {
  get_scope: getScope,
  check_scope: checkScope,
  add_to_scope: addToScope,
  remove_from_scope: removeFromScope,
  search_traffic: searchTraffic,
  summarize_traffic: summarizeTraffic,
  get_exchange: getExchange,
  read_body: readBody,
  list_stream_messages: listStreamMessages,
  compare_exchanges: compareTwo,
  annotate_exchange: annotateExchange,
  get_site_map: getSiteMap,
  describe_endpoint: describeEndpoint,
  add_to_site_map: addToSiteMap,
  import_api_definition: importApiDefinition,
  draft_request: draftRequest,
  send_request: sendRequest,
  replay_request: replayRequest,
  replay_batch: replayBatch,
  ...identityHandlers,
  ...pageHandlers,
  ...crawlHandlers,
  ...scanHandlers,
  ...fuzzHandlers,
  ...callbackHandlers,
  ...scriptHandlers,
  scan_passive: scanPassive,
  list_checks: listChecks,
  save_check: saveCheck,
  delete_check: deleteCheck,
  list_findings: listFindings,
  get_finding: getFinding,
  create_finding: createFinding,
  update_finding: updateFinding,
  delete_finding: deleteFinding,
  generate_report: generateReport,
  list_tasks: listTasks,
  get_task: getTask,
  pause_task: pauseTask,
  resume_task: resumeTask,
  cancel_task: cancelTask,
  encode_decode: encodeDecode,
  compute_hash: computeHash,
  inspect_jwt: inspectJwt,
  analyze_tokens: analyzeTokens,
  save_note: saveNote,
  list_notes: listNotes,
  get_session_context: getSessionContext,
};

type AskingTool = { [N in ToolName]: (typeof catalog)[N]['tier'] extends 'allow' ? never : N }[ToolName];

/** A gated or locked tool without a planner does not compile. */
export const planners: { [N in ToolName]?: Planner<N> } = {
  add_to_scope: planAddToScope,
  remove_from_scope: planRemoveFromScope,
  send_request: planSendRequest,
  replay_request: planReplayRequest,
  replay_batch: planReplayBatch,
  ...identityPlanners,
  ...pagePlanners,
  ...crawlPlanners,
  ...scanPlanners,
  ...fuzzPlanners,
  ...callbackPlanners,
  ...scriptPlanners,
  save_check: planSaveCheck,
  delete_check: planDeleteCheck,
  resume_task: planResumeTask,
} satisfies { [N in AskingTool]: Planner<N> };
