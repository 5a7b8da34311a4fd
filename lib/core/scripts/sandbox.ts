import variant from '@jitl/quickjs-wasmfile-release-sync';
import {
  errors,
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSDeferredPromise,
  type QuickJSHandle,
} from 'quickjs-emscripten-core';
import { errorMessage } from '../errors.ts';
import { type ScriptLimits, tookTooLong } from './limits.ts';
import type { FromSandbox, Program, ToolReply } from './messages.ts';
import { PRELUDE, SCRIPT_FILE } from './prelude.ts';

const PAGES_A_MIB = 16;
/** What the WebAssembly module was built to start with. */
const FIRST_MIB = 16;
const LINE = new RegExp(`${SCRIPT_FILE}:(\\d+)`);

/**
 * One run of one script, in a QuickJS of its own that has no way out but `post`. The whole instance is dropped
 * afterwards, so only the handles that a long run would pile up are freed.
 */
export class Sandbox {
  readonly #vm: QuickJSContext;
  readonly #memory: WebAssembly.Memory;
  readonly #limits: ScriptLimits;
  readonly #post: (message: FromSandbox) => void;
  readonly #waiting = new Map<number, QuickJSDeferredPromise>();
  #running: QuickJSHandle | undefined;
  #returned = '';
  #calls = 0;
  #logged = 0;
  #computedMs = 0;
  #deadline = 0;
  #ended = false;

  private constructor(
    vm: QuickJSContext,
    memory: WebAssembly.Memory,
    limits: ScriptLimits,
    post: (message: FromSandbox) => void,
  ) {
    this.#vm = vm;
    this.#memory = memory;
    this.#limits = limits;
    this.#post = post;
    vm.runtime.setMaxStackSize(limits.stackBytes);
    vm.runtime.setInterruptHandler(() => {
      // Async functions can swallow an interruption, so the end is posted now, and the thread is ended from outside.
      if (performance.now() > this.#deadline) this.#end(false, tookTooLong(limits));
      return this.#ended;
    });
  }

  static async open(limits: ScriptLimits, post: (message: FromSandbox) => void): Promise<Sandbox> {
    // QuickJS cannot weigh its allocations in WebAssembly, so the limit is on the memory itself.
    const wasmMemory = new WebAssembly.Memory({
      initial: FIRST_MIB * PAGES_A_MIB,
      maximum: limits.memoryMib * PAGES_A_MIB,
    });
    const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
    return new Sandbox(quickJs.newContext(), wasmMemory, limits, post);
  }

  start({ code, args, tools }: Program): void {
    const vm = this.#vm;
    const read = (json: QuickJSHandle): string => String(JSON.parse(vm.getString(json)));
    this.#turn(() => {
      const given = [
        vm.newFunction('call', (tool, input) => this.#call(vm.getString(tool), vm.getString(input))),
        vm.newFunction('print', (text) => this.#log(read(text))),
        vm.newFunction('end', (text) => void (this.#returned = read(text))),
        vm.newString(JSON.stringify(tools)),
        vm.newString(args),
      ];
      const run = vm.callFunction(vm.evalCode(PRELUDE, 'prelude.js').unwrap(), vm.undefined, given).unwrap();
      const body = vm.evalCode(`(async () => {${code}\n})`, SCRIPT_FILE, { type: 'global', strict: true }).unwrap();
      this.#running = vm.callFunction(run, vm.undefined, body).unwrap();
    });
  }

  reply({ number, ok, text }: ToolReply): void {
    this.#turn(() => {
      const promise = this.#waiting.get(number);
      this.#waiting.delete(number);
      this.#vm
        .newString(JSON.stringify(text))
        .consume((value) => (ok ? promise?.resolve(value) : promise?.reject(value)));
    });
  }

  #call(tool: string, args: string): QuickJSHandle | undefined {
    const { calls, argumentChars } = this.#limits;
    if (++this.#calls > calls)
      this.#end(false, `It made more than ${calls} tool calls. Use a tool that works in bulk.`);
    if (args.length > argumentChars) this.#end(false, `A call's arguments had over ${argumentChars} characters.`);
    if (this.#ended) return undefined;
    const promise = this.#vm.newPromise();
    this.#waiting.set(this.#calls, promise);
    this.#post({ kind: 'call', number: this.#calls, tool, args });
    return promise.handle;
  }

  #log(text: string): void {
    const { logChars } = this.#limits;
    const room = logChars - this.#logged;
    if (room <= 0 || this.#ended) return;
    this.#logged += text.length + 1;
    const note = `[The log ends here: it keeps ${logChars} characters.]`;
    this.#post({ kind: 'log', text: text.length < room ? text : `${text.slice(0, room)}\n${note}` });
  }

  /** Runs the script until it can only wait, and says so if that is its end. */
  #turn(begin: () => void): void {
    if (this.#ended) return;
    const started = performance.now();
    this.#deadline = started + this.#limits.computeMs - this.#computedMs;
    try {
      begin();
      const { runtime } = this.#vm;
      while (!this.#ended && runtime.hasPendingJob()) runtime.executePendingJobs(1).unwrap();
      const state = this.#running && this.#vm.getPromiseState(this.#running);
      if (state?.type === 'rejected') this.#vm.unwrapResult({ error: state.error });
      if (this.#waiting.size > 0) this.#computedMs += performance.now() - started;
      else if (state?.type === 'fulfilled') this.#end(true, this.#returned);
      else this.#end(false, 'It waits for a promise that nothing will settle.');
    } catch (error) {
      this.#end(false, this.#explain(error));
    }
  }

  #explain(error: unknown): string {
    // The browser's own stack can run out first, inside QuickJS.
    if (error instanceof RangeError) return 'It ran out of stack. Look for recursion that never ends.';
    const thrown = error instanceof errors.QuickJSUnwrapError ? error.cause : errorMessage(error);
    const { name, message, stack }: Record<string, unknown> = Object(thrown);
    const [, line] = (typeof stack === 'string' && LINE.exec(stack)) || [];
    const { memoryMib } = this.#limits;
    // With no memory left, QuickJS may not even be able to make the error.
    const isFull =
      message === 'out of memory' || (!message && this.#memory.buffer.byteLength > memoryMib * 0.9 * 2 ** 20);
    const said =
      typeof name === 'string' && typeof message === 'string'
        ? `${name}: ${message}`
        : `It threw ${JSON.stringify(thrown)}.`;
    const cause = isFull ? `It needed more than ${memoryMib} MiB of memory.` : said;
    return line === undefined ? cause : `Line ${line}: ${cause}`;
  }

  #end(ok: boolean, text: string): void {
    if (this.#ended) return;
    const { logChars } = this.#limits;
    this.#ended = true;
    const cut = `${text.slice(0, logChars)}…(+${text.length - logChars} chars)`;
    this.#post({ kind: 'end', ok, text: text.length > logChars ? cut : text });
  }
}
