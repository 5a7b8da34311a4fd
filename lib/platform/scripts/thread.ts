// The entry of a script's own thread, and the only code that loads QuickJS. The thread is named for its run's channel.
import { errorMessage } from '../../core/errors.ts';
import { SCRIPT_LIMITS } from '../../core/scripts/limits.ts';
import type { FromSandbox, ToSandbox } from '../../core/scripts/messages.ts';
import { Sandbox } from '../../core/scripts/sandbox.ts';

const channel = new BroadcastChannel(self.name);
const post = (message: FromSandbox): void => channel.postMessage(message);

Sandbox.open(SCRIPT_LIMITS, post).then(
  (sandbox) => {
    channel.addEventListener('message', ({ data }: MessageEvent<ToSandbox>) =>
      data.kind === 'start' ? sandbox.start(data) : sandbox.reply(data),
    );
    post({ kind: 'ready' });
  },
  (error: unknown) => post({ kind: 'end', ok: false, text: `The sandbox could not start: ${errorMessage(error)}` }),
);
