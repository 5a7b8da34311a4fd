import { readBurpOptions } from './import-burp.ts';
import { findHackerOneHeader, readHackerOne } from './import-hackerone.ts';
import { readList } from './import-list.ts';
import { readZapContext } from './import-zap.ts';
import { buildPreview, type ScopePreview } from './preview.ts';

export type { ScopePreview } from './preview.ts';

const MAX_CHARACTERS = 10_000_000;

/** Reads a scope in any supported format, and changes nothing. Throws when the file as a whole cannot be read. */
export function previewScopeImport(file: string): ScopePreview {
  if (file.length > MAX_CHARACTERS) {
    throw new Error('A scope import can be at most 10 MB. Export only the scope, or split the file.');
  }
  if (file.includes('\0')) {
    throw new Error('The file is not UTF-8 text: it may be UTF-16 or a spreadsheet. Save it as UTF-8 text or CSV.');
  }
  // Text copied from a ticket or a chat often comes with its code fence.
  const text = file.replace(/^```\w*[ \t]*$/gm, '').trim();
  if (text === '') throw new Error('There is nothing to import. Paste a list of hosts, or choose a file.');

  // The second half of each test catches a file with something stray at the top, which must not pass for a list.
  if (/^(\{|\[\s*[{"])|"target"\s*:\s*\{/.test(text)) return buildPreview('Burp options', readBurpOptions(text));
  if (/^<([?!]|[\w-]+[\s>])|<configuration>/.test(text)) return buildPreview('ZAP context', readZapContext(text));
  const header = findHackerOneHeader(text);
  return header ? buildPreview('HackerOne CSV', readHackerOne(text, header)) : buildPreview('List', readList(text));
}
