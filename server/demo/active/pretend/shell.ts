import { arithmetic, type Program, STANDARD_PROGRAMS } from './programs.ts';

const MAX_LINE_LENGTH = 1000;
const MAX_OUTPUT_LENGTH = 8192;

/** Reads a command line as `sh` would, and gives its output and complaints. Its programs are plain functions. */
export function runShell(line: string, programs: Record<string, Program>): string {
  if (line.length > MAX_LINE_LENGTH) return 'sh: Argument list too long\n';
  const shell = new Shell(line, new Map(Object.entries({ ...STANDARD_PROGRAMS, ...programs })));
  try {
    return shell.list(/$/y) + shell.complaints;
  } catch (error) {
    return `sh: 1: Syntax error: ${messageOf(error)}\n`;
  }
}

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** No program has an effect, so each runs as soon as it is read, and a later syntax error only drops the output. */
class Shell {
  complaints = '';
  readonly #line: string;
  readonly #programs: Map<string, Program>;
  #at = 0;

  constructor(line: string, programs: Map<string, Program>) {
    this.#line = line;
    this.#programs = programs;
  }

  /** Runs commands up to `end`. */
  list(end: RegExp): string {
    let [output, piped, separator, succeeded, skipped] = ['', '', '\n', true, false];
    for (;;) {
      const words = this.#words();
      if (separator !== '|') skipped = separator === (succeeded ? '||' : '&&');
      const result = skipped || words.length === 0 ? '' : this.#run(words, piped);
      if (!skipped) succeeded = result !== undefined;
      const next = this.#take(/&&|\|\||[;&|\n]/y);
      const needsCommand = /&&|\|/.test(separator) || (next !== undefined && next !== '\n');
      if (words.length === 0 && needsCommand) throw new Error(`${next ? `"${next}"` : 'end of file'} unexpected`);
      piped = next === '|' ? (result ?? '') : '';
      if (next !== '|') output += result ?? '';
      if (next === undefined) break;
      separator = next;
    }
    if (this.#take(end) === undefined) throw new Error('unmatched bracket or quote');
    return output.slice(0, MAX_OUTPUT_LENGTH);
  }

  #run([name = '', ...args]: string[], input: string): string | undefined {
    const program = this.#programs.get(name.replace(/^(?:\/usr)?\/bin\//, ''));
    try {
      if (!program) throw new Error('not found');
      return program(args, input);
    } catch (error) {
      this.complaints += `${name}: ${messageOf(error)}\n`;
      return undefined;
    }
  }

  #words(): string[] {
    const words: string[] = [];
    let word: string | undefined;
    const endWord = (): void => {
      if (word !== undefined) words.push(word);
      word = undefined;
    };
    for (;;) {
      // Comments and redirections are read and dropped.
      if (word === undefined && this.#take(/#.*|\d?[<>]+&? *[\w/.-]+/y)) continue;
      if (this.#take(/[ \t]+/y)) {
        endWord();
        continue;
      }
      const literal = this.#literal();
      const fields = literal === undefined ? this.#expansion()?.split(/\s+/) : [literal];
      if (!fields) break;
      for (const [index, field] of fields.entries()) {
        if (index > 0) endWord();
        if (field || literal !== undefined) word = (word ?? '') + field;
      }
    }
    endWord();
    return words;
  }

  #literal(): string | undefined {
    if (this.#take(/"/y)) return this.#doubleQuoted();
    return (
      this.#take(/'[^']*'/y)?.slice(1, -1) ?? this.#take(/\\./sy)?.slice(1) ?? this.#take(/[^ \t\n;&|()<>'"`$\\]+/y)
    );
  }

  #doubleQuoted(): string {
    let text = '';
    while (!this.#take(/"/y)) {
      const part = this.#take(/\\["$`\\]/y)?.slice(1) ?? this.#expansion() ?? this.#take(/[^`]/y);
      if (part === undefined) throw new Error('Unterminated quoted string');
      text += part;
    }
    return text;
  }

  #expansion(): string | undefined {
    const sum = this.#take(/\$\(\((?:[^()]|\([^()]*\))*\)\)/y);
    if (sum) return arithmetic(sum.slice(3, -2));
    if (this.#take(/\$\(/y)) return this.list(/\)/y).trimEnd();
    const quoted = this.#take(/`[^`]*`/y);
    if (quoted) return new Shell(quoted.slice(1, -1), this.#programs).list(/$/y).trimEnd();
    const variable = this.#take(/\$(?:\{\w+\}|[a-z_]\w*|[\d@*])/iy);
    if (variable) return /^\$\{?IFS\b/.test(variable) ? ' ' : '';
    return this.#take(/\$/y);
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const text = pattern.exec(this.#line)?.[0];
    this.#at += text?.length ?? 0;
    return text;
  }
}
