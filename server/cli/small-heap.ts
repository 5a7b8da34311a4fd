/**
 * On a large machine, V8 keeps 128 MiB for new objects and lets the rest grow to four times what is in use. Only the
 * command line can change that.
 */
const FLAGS = ['--max-semi-space-size=16', '--heap-growing-percent=50'];

/** Starts this program afresh with those flags, in the same process, unless its operator has sized the heap. */
export function restartWithSmallHeap(): void {
  const { execPath, execArgv, argv, env } = process;
  const sized = /semi[-_]space/.test([...execArgv, env.NODE_OPTIONS].join(' '));
  // A channel to a process manager would not survive.
  if (sized || process.platform === 'win32' || process.channel) return;
  process.execve?.(execPath, [execPath, ...execArgv, ...FLAGS, ...argv.slice(1)], env);
}
