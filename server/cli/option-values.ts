import { InvalidArgumentError } from '@commander-js/extra-typings';
import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { reportFormat } from '../../lib/protocol/report.ts';

type Parser<Value> = (text: string) => Value;

function parser<Value>(schema: z.ZodType<Value, string>, advice: string): Parser<Value> {
  return (text) => {
    const parsed = schema.safeParse(text);
    if (!parsed.success) throw new InvalidArgumentError(advice);
    return parsed.data;
  };
}

function portFrom(lowest: number): Parser<number> {
  const schema = z.string().regex(/^\d+$/).transform(Number).pipe(z.number().min(lowest).max(65_535));
  return parser(schema, `Give a port number from ${lowest} to 65535.`);
}

export const port = portFrom(0);
export const fixedPort = portFrom(1);
export const words = parser(z.string().trim().min(1), 'It is empty.');
export const folder = (text: string): string => resolve(words(text));
export const webUrl = parser(z.url({ protocol: /^https?$/ }), 'Give a URL that starts with http:// or https://.');
export const extensionId = parser(
  z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[a-p]{32}$/),
  'Give the 32 letters that chrome://extensions shows as the ID.',
);
export const rate = parser(
  z.string().transform(Number).pipe(z.number().positive()),
  'Give the requests a second as a number above 0.',
);
export const format = parser(
  z
    .string()
    .trim()
    .toLowerCase()
    .transform((name) => (name === 'md' ? 'markdown' : name))
    .pipe(reportFormat),
  `Give one of ${reportFormat.options.join(', ')}.`,
);

/** The browser reads it by its path, so a pipe will not do. */
export function readableFile(text: string): string {
  const path = resolve(words(text));
  try {
    accessSync(path, constants.R_OK);
  } catch {
    throw new InvalidArgumentError(`${path} does not exist, or you may not read it.`);
  }
  if (!statSync(path).isFile()) throw new InvalidArgumentError('Give a file, not a folder or a pipe.');
  return path;
}

export function jsonObject(text: string): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof SyntaxError ? `${error.message}. ` : '';
    throw new InvalidArgumentError(`${cause}Give one JSON object, quoted for your shell, such as '{"id": 12}'.`);
  }
}

/** For an option that may be given more than once. */
export function repeated(parse: Parser<string>): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}
