import { callTool } from './call-tool.ts';
import { findInstance } from './instance.ts';
import { INTERRUPTED_STATUS, print, watchForStop } from './terminal.ts';

export async function call(name: string, input: Record<string, unknown>, dataDir: string): Promise<void> {
  const instance = await findInstance(dataDir);
  const { signal } = watchForStop();
  try {
    const { text, isError } = await callTool(instance, { name, arguments: input }, signal);
    print(`${text}\n`);
    if (isError) process.exitCode = 1;
  } catch (error) {
    if (signal.aborted) {
      process.exitCode = INTERRUPTED_STATUS;
      return;
    }
    await findInstance(dataDir).catch(() => {
      throw new Error(
        'Sidescope stopped during the call, which may have run. Start it again, and check before repeating it.',
      );
    });
    throw error;
  }
}
