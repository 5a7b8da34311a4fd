import { type Bytes, joinBytes } from '../exchange.ts';
import { fileChunks } from './file-chunks.ts';
import { HarScanner } from './har-scanner.ts';
import { SAVED_FORMAT } from './saved-lines.ts';

/** `definition` is OpenAPI or Postman. `text` is anything else. */
export type FileKind = 'har' | 'burp' | 'engagement' | 'definition' | 'text';

const HEAD_BYTES = 16 * 1024;
const DEFINITION = /(?:^|[\s"'{])(?:openapi|swagger)["']?\s*:|_postman_|postman\.com\/.*collection/;

async function headOf(file: Blob): Promise<Bytes> {
  const chunks: Bytes[] = [];
  let size = 0;
  try {
    for await (const chunk of fileChunks(file)) {
      chunks.push(chunk.slice());
      if ((size += chunk.length) >= HEAD_BYTES) break;
    }
  } catch (error) {
    // Damage further on is for the file's own reader to report.
    if (size === 0) throw error;
  }
  return joinBytes(chunks);
}

/** Goes by content, since names say little: a HAR is often `.json`, and Burp adds no ending at all. */
export async function sniff(file: Blob): Promise<FileKind> {
  const head = await headOf(file);
  const text = new TextDecoder().decode(head).trimStart();
  if (text === '') throw new Error('The file is empty.');
  if (text.startsWith('PK\x03\x04')) throw new Error('This is a zip archive. Unpack it, and import what it holds.');
  if (text.slice(0, 32).includes('\0')) {
    throw new Error('The file is not UTF-8 text: it may be UTF-16, or a binary project file. Export it as UTF-8.');
  }
  if (text.startsWith(`{"format":"${SAVED_FORMAT}"`)) return 'engagement';
  if (text.startsWith('<') && /<!DOCTYPE items\b|<items[\s>/]/.test(text)) return 'burp';
  const scanner = new HarScanner();
  scanner.push(head, () => undefined);
  if (scanner.sawLog) return 'har';
  return DEFINITION.test(text) ? 'definition' : 'text';
}
