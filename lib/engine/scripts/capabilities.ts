import { z } from 'zod';
import type { Caller } from '../../core/approval.ts';
import { Denied } from '../../core/errors.ts';
import type { ScriptCapabilities, ScriptPlanning } from '../../tools/scripts/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';
import { runInSandbox } from './run.ts';

const boundScript = z.object({ code: z.string(), masked: z.string(), trusted: z.boolean() });

/** What the tester does by hand shows no card. Code that somebody else wrote must not inherit that. */
function callerWithin(caller: Caller, trusted: boolean): Caller {
  return caller.actor === 'tester' && !trusted ? { ...caller, actor: 'agent' } : caller;
}

export function scriptCapabilities({ desk, warrant }: Use): Makers<ScriptCapabilities> {
  const { scripts, secrets } = desk.workspace;
  const { caller, signal, binding, onProgress } = warrant;
  return {
    sandbox: () => ({
      run: async (args) => {
        const { code, masked, trusted } = boundScript.parse(binding);
        const within = callerWithin(caller, trusted);
        const order = { args, caller: within, hooks: desk.hooks, onProgress };
        const outcome = await runInSandbox({ ...order, code: within.actor === 'tester' ? code : masked }, signal);
        // Masked here and not only in the result, because a cut through a secret would leave half of it.
        return { ...outcome, text: secrets.lens.text(outcome.text), log: secrets.lens.text(outcome.log) };
      },
    }),
    scripts: () => ({
      list: () => scripts.list(),
      read: async (name) => secrets.lens.text((await scripts.require(name)).code),
    }),
    scriptEditor: () => ({
      save: async (name, code) => {
        const earlier = await scripts.find(name);
        const byTester = caller.actor === 'tester';
        if (!byTester && earlier?.author === 'tester') {
          throw new Denied(`"${earlier.name}" is the tester's script. Save yours under another name.`);
        }
        const trusted = byTester && earlier?.trusted !== false;
        await scripts.save({ name, code, author: caller.actor, trusted, updatedAt: Date.now() });
      },
    }),
  };
}

export function scriptPlanning({ workspace }: Desk): ScriptPlanning {
  return {
    bindScript: async (source) => {
      if ('code' in source) return { shown: source.code, binding: { ...source, masked: source.code, trusted: true } };
      const { code, author, trusted } = await workspace.scripts.require(source.name);
      // The tester may have pasted a credential into it, which a script could give away in pieces.
      const masked = author === 'tester' ? workspace.secrets.lens.text(code) : code;
      return { shown: masked, binding: { code, masked, trusted } satisfies z.infer<typeof boundScript> };
    },
  };
}
