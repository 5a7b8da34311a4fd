import { BY_HAND_SESSION } from '../core/approval.ts';
import { Cancelled, errorMessage } from '../core/errors.ts';
import type { ToolResult, WorkerState } from '../core/worker-api.ts';
import { ServerClient } from '../platform/server-client.ts';
import { openProfileDb, type Pairing, type ProfileDb } from '../platform/storage/profile-db.ts';
import { recall } from '../platform/storage/session-memory.ts';
import { OUTSIDE_SESSION } from '../protocol/mcp.ts';
import { type ModelSetup, modelStatus } from '../protocol/model.ts';
import { pairReply } from '../protocol/sessions.ts';
import { Attention } from './attention.ts';
import { findListener } from './callbacks/find-listener.ts';
import { Capture } from './capture/capture.ts';
import { Tray } from './chat/attachments.ts';
import { Chat } from './chat/chat.ts';
import { Approvals } from './dispatch/approvals.ts';
import { type Call, Dispatcher } from './dispatch/dispatcher.ts';
import { Gate } from './dispatch/gate.ts';
import { Grants } from './dispatch/grants.ts';
import { activeEngagement, Engagements } from './engagements.ts';
import { Link } from './link/link.ts';
import { parseServerUrl } from './link/server-address.ts';
import { Problems } from './problems.ts';
import { State } from './state.ts';
import { StopLatch } from './stop-latch.ts';

/** The worker's parts, and how they are joined. */
export class Engine {
  readonly state: State;
  readonly problems: Problems;
  readonly engagements: Engagements;
  readonly approvals: Approvals;
  readonly grants: Grants;
  readonly latch: StopLatch;
  readonly dispatcher: Dispatcher;
  readonly capture: Capture;
  readonly link: Link;
  readonly chat: Chat;
  readonly tray: Tray;
  readonly #db: ProfileDb;
  readonly #attention = new Attention();
  #pairing: Pairing | undefined;

  private constructor(db: ProfileDb, state: State) {
    this.#db = db;
    this.state = state;
    this.problems = new Problems(state);
    this.approvals = new Approvals(state);
    this.grants = new Grants(state);
    this.latch = new StopLatch(this.problems);
    this.tray = new Tray(state);
    this.engagements = new Engagements(db, this, {
      agentUrls: () => [this.#pairing?.serverUrl, this.chat.endpoint.current?.url].filter((url) => url !== undefined),
      tell: (task, engagementId) => this.chat.tell(task, engagementId),
      call: (call, signal) => this.dispatcher.callUnder(call, signal),
      server: () => this.link.require().client,
      isUnattended: () => this.approvals.isUnattended,
      leave: async (reason) => {
        this.grants.clear();
        await Promise.all([
          this.dispatcher.cancelAll(reason),
          this.chat.stopRuns(),
          this.capture.drain(),
          this.tray.set([]),
        ]);
      },
    });
    this.dispatcher = new Dispatcher(
      this.engagements,
      new Gate(this.engagements, this.approvals, this.grants, this.latch),
    );
    this.capture = new Capture(this.engagements, this);
    const isEnabled = (tool: string): boolean => this.engagements.desk.isEnabled(tool);
    this.chat = new Chat(db, this, {
      link: () => this.link,
      workspace: () => this.engagements.workspace,
      tools: { isEnabled, call: (call, signal) => this.#callFromAgent(call, signal) },
      stopped: (sessionId) => this.pauseSession(sessionId),
    });
    this.link = new Link(
      state,
      {
        isEnabled,
        call: (call) => this.#callFromAgent(call),
        cancel: (callId, reason) => this.dispatcher.cancel(callId, reason),
        report: (id) => this.engagements.workspace.reports.textForServer(id),
        mask: (sessionId, texts) => this.chat.mask(sessionId, texts),
      },
      {
        connected: async (connection) => {
          await findListener(this, connection.client);
          state.set({ model: modelStatus.parse(await connection.client.request('GET', '/model')) });
          await this.chat.connected(connection);
        },
        chatEvent: (event) => this.chat.receive(event),
        released: (sessionId) => this.chat.sessions.setElsewhere(sessionId, true),
      },
    );
  }

  static async start(): Promise<Engine> {
    const [db, memory] = await Promise.all([openProfileDb(), recall()]);
    const engagement = await activeEngagement(db);
    const engine = new Engine(db, new State(engagement));
    engine.#pairing = await db.get('pairing', 'server');
    engine.approvals.headless = memory.headless;
    engine.state.set({ attachments: memory.attachments, callbackListener: memory.callbackListener });
    if (memory.stopped) engine.latch.engage();
    await engine.chat.restore();
    await engine.engagements.open(engagement);
    engine.state.subscribe((changes) => engine.#react(changes));
    engine.reconnect();
    return engine;
  }

  /** Everything is aborted in this very turn. Only the telling of the server is left to wait for. */
  async stop(): Promise<void> {
    const reason = new Cancelled('The tester pressed Stop.');
    const { desk } = this.engagements;
    this.latch.engage();
    await Promise.all([
      desk.tasks.stopAll(reason),
      this.dispatcher.cancelAll(reason),
      desk.pages.closeAll(),
      this.chat.stopRuns(),
    ]);
    await desk.workspace.audit.addSetting('Stop');
  }

  pauseSession(sessionId: string): Promise<void> {
    return this.engagements.desk.tasks.stopAll(new Cancelled('Its session was stopped.'), sessionId);
  }

  /** A call by a button or a slash command. */
  runByHand(tool: string, args: Record<string, unknown>): Promise<ToolResult> {
    const caller = { actor: 'tester', sessionId: BY_HAND_SESSION, callId: crypto.randomUUID() } as const;
    return this.dispatcher.call({ caller, tool, args });
  }

  async pairWithCode(typedUrl: string, code: string): Promise<void> {
    const serverUrl = parseServerUrl(typedUrl);
    const { token } = pairReply.parse(await new ServerClient(serverUrl).request('POST', '/pair', { body: { code } }));
    await this.pair({ serverUrl, token });
  }

  async pair(pairing: Pairing): Promise<void> {
    await this.#db.put('pairing', pairing, 'server');
    this.#pairing = pairing;
    this.engagements.apply();
    await this.link.connect(pairing);
  }

  reconnect(): void {
    // A failure shows in the link's state, and is retried.
    this.link.connect(this.#pairing).catch(() => {});
  }

  async saveModel(setup: ModelSetup): Promise<void> {
    this.state.set({
      model: modelStatus.parse(await this.link.require().client.request('PUT', '/model', { body: setup })),
    });
  }

  callAttention(): void {
    this.problems.watch('update the toolbar', this.#attention.show(this.state.current, this.approvals.openPanels > 0));
  }

  async #callFromAgent(call: Call, signal?: AbortSignal): Promise<ToolResult> {
    try {
      if (call.caller.sessionId === BY_HAND_SESSION) throw new Error("That session is the tester's own.");
      if (call.caller.sessionId !== OUTSIDE_SESSION) await this.chat.sessions.bind(call.caller.sessionId);
    } catch (error) {
      const result = { outcome: 'denied', text: errorMessage(error) } as const;
      // Its arguments are another client's, so they stay out of this log.
      const entry = {
        kind: 'call',
        actor: call.caller.actor,
        tool: call.tool.slice(0, 100),
        detail: '',
        result: result.text,
      } as const;
      await this.engagements.workspace.audit.add({ ...entry, outcome: result.outcome });
      return result;
    }
    return signal ? this.dispatcher.callUnder(call, signal) : this.dispatcher.call(call);
  }

  #react(changes: Partial<WorkerState>): void {
    if (changes.trafficRevision !== undefined) this.engagements.workspace.checks.arrived();
    if (changes.engagement) {
      this.chat.sessions.publish();
      this.link.announceTools();
      this.problems.watch('start or stop recording', this.capture.syncAll());
    }
    if (changes.engagement ?? changes.approvals ?? changes.errands ?? changes.problems ?? changes.recordedTabs)
      this.callAttention();
  }
}
