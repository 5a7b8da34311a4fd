import { InvalidArgumentError, type Command } from '@commander-js/extra-typings';
import type { UserCommand } from '../auth/user-commands.ts';

const UNITS: Record<string, number> = { k: 1e3, m: 1e6 };

export function addUsersCommands(program: Command<[], { dataDir: string }>): void {
  const run = async (command: UserCommand): Promise<void> =>
    (await import('./users.ts')).users(command, program.opts().dataDir);

  const users = program.command('users').description("manage a team server's accounts");
  users
    .command('add <name>')
    .description('add a user, and print a first token as the last line')
    .action((name) => run({ action: 'add', name }));
  users
    .command('list')
    .description('list the users, with their devices and what they have spent')
    .action(() => run({ action: 'list' }));
  users
    .command('pair <name>')
    .description("print a pairing code for one more of the user's devices")
    .action((name) => run({ action: 'pair', name }));
  users
    .command('budget <name>')
    .description('set how many model tokens the user may spend in a month')
    .argument('<tokens>', 'such as 500000, 20M or none', budget)
    .action((name, { tokens }) => run({ action: 'budget', name, tokens }));
  users
    .command('revoke <name>')
    .description('shut a user out, and stop their runs')
    .option('--device <id>', 'shut out only this device, from "users list"')
    .action((name, { device }) => run({ action: 'revoke', name, device }));
  users
    .command('restore <name>')
    .description('let a revoked user back in, and print a new token')
    .action((name) => run({ action: 'restore', name }));
}

/** A point is taken only before k or M, since 2.000 is two to some and two thousand to others. */
function budget(typed: string): { tokens: number | null } {
  const text = typed.trim().toLowerCase();
  if (text === 'none') return { tokens: null };
  const digits = text.replaceAll(/(?<=\d)[,_ ](?=\d{3}(?!\d))/g, '');
  const [, whole, scaled, unit = ''] = /^(\d+)$|^(\d+(?:\.\d{1,2})?) ?([km])$/.exec(digits) ?? [];
  const tokens = Math.round(Number(whole ?? scaled) * (UNITS[unit] ?? 1));
  if (Number.isSafeInteger(tokens)) return { tokens };
  throw new InvalidArgumentError('Give a number of tokens, such as 500000 or 1.5M, or "none" for no limit.');
}
