import { join, resolve } from 'node:path';
import { print, tell } from './terminal.ts';

const NAME = 'sidescope';
const BINARY = join(import.meta.dirname, '../../scripts/sidescope.js');

interface Launch {
  command: string;
  args: string[];
}

interface ClientSettings {
  where: string;
  write(launch: Launch): string;
}

const asJson = (key: string, launch: Launch): string =>
  JSON.stringify({ [key]: { [NAME]: { type: 'stdio', ...launch } } }, null, 2);

/** A path on Windows cannot hold a double quote. */
const shellWord = (word: string): string =>
  process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;

const CLIENTS = new Map<string, ClientSettings>(
  Object.entries({
    'claude-code': {
      where: 'Run this command:',
      write: ({ command, args }) =>
        `claude mcp add --transport stdio --scope user ${NAME} -- ${[command, ...args].map(shellWord).join(' ')}`,
    },
    codex: {
      where: 'Add this to ~/.codex/config.toml:',
      // TOML's strings and arrays are written as JSON's are.
      write: ({ command, args }) =>
        `[mcp_servers.${NAME}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`,
    },
    cursor: { where: 'Merge this into ~/.cursor/mcp.json:', write: (launch) => asJson('mcpServers', launch) },
    vscode: {
      where: 'Merge this into .vscode/mcp.json, or the file that "MCP: Open User Configuration" opens:',
      write: (launch) => asJson('servers', launch),
    },
  } satisfies Record<string, ClientSettings>),
);

/** Only the settings go to standard output. The paths are whole, because a client has its own PATH and folder. */
export function printSettings(client: string, dataDir: string): void {
  const plain = (name: string): string => name.toLowerCase().replaceAll(/[^a-z]/g, '');
  const [, settings] = CLIENTS.entries().find(([name]) => plain(name) === plain(client)) ?? [];
  if (!settings) {
    throw new Error(`There are no settings for "${client}". Choose one of: ${[...CLIENTS.keys()].join(', ')}.`);
  }
  const launch = { command: process.execPath, args: [BINARY, 'mcp', '--data-dir', resolve(dataDir)] };
  const unsafe = [launch.command, ...launch.args].find((word) => /\$\{|\p{Cc}/u.test(word));
  if (unsafe) {
    throw new Error(`Clients would misread the path ${unsafe}. Use one with no "\${" and no control character.`);
  }
  tell(settings.where);
  print(`${settings.write(launch)}\n`);
}
