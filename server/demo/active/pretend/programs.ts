import { evaluate } from './expression.ts';
import { HOME, readFile } from './files.ts';

/** Gives its output, or throws its complaint. */
export type Program = (args: string[], input: string) => string;

export function arithmetic(source: string): string {
  return String(Math.trunc(Number(evaluate(source))));
}

function contentOf(path: string): string {
  const content = readFile(path);
  if (content === undefined) throw new Error(`${path}: No such file or directory`);
  return content;
}

export const STANDARD_PROGRAMS: Record<string, Program> = {
  cat: (paths, input) => (paths.length > 0 ? paths.map(contentOf).join('') : input),
  echo: (args) => (args[0] === '-n' ? args.slice(1).join(' ') : `${args.join(' ')}\n`),
  expr: (args) => `${args.length === 1 ? args[0] : arithmetic(args.join(' '))}\n`,
  printf: ([format = '', ...args]) => format.replace(/%[sd]/g, () => args.shift() ?? '').replaceAll('\\n', '\n'),
  id: () => 'uid=33(www-data) gid=33(www-data) groups=33(www-data)\n',
  whoami: () => 'www-data\n',
  uname: () => 'Linux\n',
  pwd: () => `${HOME}\n`,
  env: () => `PATH=/usr/bin:/bin\nPWD=${HOME}\n`,
  true: () => '',
  ':': () => '',
  false() {
    throw new Error('failed');
  },
};
