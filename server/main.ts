import { program } from './cli/program.ts';
import { tell } from './cli/terminal.ts';
import { errorMessage } from './error-message.ts';

// A reader that has gone, such as `head` or a closed terminal, must not cut an orderly shutdown short.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  tell(errorMessage(error));
  process.exitCode = 1;
}
