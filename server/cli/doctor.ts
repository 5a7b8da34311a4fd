import { errorMessage } from '../error-message.ts';
import { checkBrowser, checkDataFolder, checkExtension, checkPort, type Verdict } from './doctor-machine.ts';
import { checkModel, checkPairing } from './doctor-services.ts';
import { findInstance } from './instance.ts';
import { print } from './terminal.ts';

interface DoctorOptions {
  dataDir: string;
  port: number;
  browser?: string;
}

const NAME_WIDTH = 13;
const STATE_WIDTH = 7;

/** Prints a line for each thing that Sidescope needs. A check that finds something wrong throws, and says the mend. */
export async function doctor({ dataDir, port, browser }: DoctorOptions): Promise<void> {
  const instance = await findInstance(dataDir).catch(() => undefined);
  const checks: Record<string, () => Verdict | Promise<Verdict>> = {
    // On a Node that is too old, the binary has fetched a newer one or has said how to, and this has not run.
    Node: () => ({ ok: `${process.version}, at ${process.execPath}` }),
    Extension: checkExtension,
    Browser: () => checkBrowser(browser),
    'Data folder': () => checkDataFolder(dataDir),
    Port: () => (instance ? { ok: `${new URL(instance.url).port}, in use by Sidescope` } : checkPort(port)),
    Instance: () =>
      instance
        ? { ok: `Running at ${instance.url}` }
        : { note: 'None is running on this data folder. Run "sidescope start", or give its --data-dir.' },
    Pairing: () => checkPairing(instance),
    Model: () => checkModel(dataDir, instance, (text) => printLine('', 'Model', text)),
  };

  for (const [name, check] of Object.entries(checks)) {
    try {
      const verdict = await check();
      if ('ok' in verdict) printLine('ok', name, verdict.ok);
      else printLine('note', name, verdict.note);
    } catch (error) {
      printLine('WRONG', name, errorMessage(error));
      process.exitCode = 1;
    }
  }
}

function printLine(state: string, name: string, text: string): void {
  const indented = text.replaceAll('\n', `\n${' '.repeat(STATE_WIDTH + NAME_WIDTH)}`);
  print(`${state.padEnd(STATE_WIDTH)}${name.padEnd(NAME_WIDTH)}${indented}\n`);
}
