import { Command, Option } from '@commander-js/extra-typings';
import envPaths from 'env-paths';
import { mode } from '../../lib/protocol/launch.ts';
import manifest from '../../package.json' with { type: 'json' };
import { callbackHost, callbackPort, callbackUrl } from './callback-options.ts';
import {
  extensionId,
  fixedPort,
  folder,
  format,
  jsonObject,
  port,
  rate,
  readableFile,
  repeated,
  webUrl,
  words,
} from './option-values.ts';
import { addUsersCommands } from './users-commands.ts';

const DEFAULT_PORT = 9080;
const portOption = new Option('--port <n>', "the server's port; 0 picks a free one")
  .argParser(port)
  .default(DEFAULT_PORT);

// Each command is loaded when it is run, so that `call` and `ask` do not wait for the server's libraries.
export const program = new Command('sidescope')
  .description(manifest.description)
  .version(manifest.version)
  .option('--data-dir <dir>', 'where everything is stored', folder, envPaths('sidescope', { suffix: '' }).data)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Run "sidescope --help" for the commands, or "sidescope help start" for the options of one.');

program
  .command('start', { isDefault: true })
  .description('start the server and a browser with the extension paired (the default)')
  .option('--demo', 'open the practice shop, in scope')
  .option('--scope <rule>', 'add a rule to the scope (repeats)', repeated(words))
  .option('--exclude <rule>', 'keep what matches out of the scope (repeats)', repeated(words))
  .option(
    '--import <file>',
    'import traffic, an API definition, a scope or a saved engagement (repeats)',
    repeated(readableFile),
  )
  .option('--open <url>', 'open a tab (repeats)', repeated(webUrl))
  .addOption(new Option('--mode <mode>', 'when the agent must ask before it acts').choices(mode.options))
  .option('--rate <n>', 'the most requests a second that Sidescope sends', rate)
  .addOption(portOption)
  .addOption(callbackPort)
  .addOption(callbackHost)
  .addOption(callbackUrl)
  .option('--browser <path>', 'the Chrome or Chromium to run', words)
  .option('--headless', 'show no window')
  .option('--debug-port <n>', 'open a DevTools port for a test driver', fixedPort)
  .option('--json', 'once ready, print one line with "mcpUrl" and "token"')
  // As the default command, this one also receives every misspelt command.
  .allowExcessArguments()
  .action(async (_, command) => {
    if (command.args.length > 0) command.error(`error: there is no command "${command.args[0]}"`);
    await (await import('./start.ts')).start(command.optsWithGlobals());
  });

program
  .command('serve')
  .description("start the server alone, and print a pairing code; with DATABASE_URL, a team server's replica")
  .option('--host <address>', 'the address to listen on', words, '127.0.0.1')
  .addOption(portOption)
  .option('--public-url <url>', 'the address that browsers use, behind a proxy', webUrl)
  .option('--extension-id <id>', 'also let in the extension with this id, as a store assigned it', extensionId)
  .addOption(callbackPort)
  .addOption(callbackHost)
  .addOption(callbackUrl)
  .action(async (_, command) => (await import('./serve.ts')).serve(command.optsWithGlobals()));

program
  .command('ask')
  .description('put one question to the running instance')
  .argument('<text>', 'the question, in quotes', words)
  .action(async (text) => (await import('./ask.ts')).ask(text, program.opts().dataDir));

program
  .command('call')
  .description('call one tool on the running instance')
  .argument('<tool>', "the tool's name, such as search_traffic")
  .argument('[json]', 'its arguments, as a JSON object', jsonObject)
  .action(async (tool, input = {}) => (await import('./call.ts')).call(tool, input, program.opts().dataDir));

program
  .command('mcp')
  .description('a stdio bridge to the running instance, for MCP clients')
  .option('--settings <client>', 'print the settings for claude-code, codex, cursor or vscode instead', words)
  .action(async ({ settings }) => {
    const { dataDir } = program.opts();
    if (settings) (await import('./mcp-settings.ts')).printSettings(settings, dataDir);
    else await (await import('./mcp.ts')).bridge(dataDir);
  });

addUsersCommands(program);

program
  .command('doctor')
  .description('check what Sidescope needs, and say how to mend what is wrong; asks your model for one word')
  .addOption(portOption)
  .option('--browser <path>', 'the Chrome or Chromium to check', words)
  .action(async (_, command) => (await import('./doctor.ts')).doctor(command.optsWithGlobals()));

program
  .command('report')
  .description("write the engagement's report, masked, to standard output")
  .option('--format <format>', 'html, markdown (or md), csv, json or sarif', format, 'html' as const)
  .action(async (options) => (await import('./report.ts')).report(options.format, program.opts().dataDir));
