/** Ollama drops the older messages of a prompt that is too long, and gives no error, so it has to be asked for its window. */
import { z } from 'zod';
import { fetchModel } from './fetch.ts';
import type { ModelChoice } from './settings.ts';

const ANSWER_MS = 3000;

const ollamaChunk = z.object({ system_fingerprint: z.literal('fp_ollama') });
const runningModels = z.object({
  models: z.array(z.object({ model: z.string(), context_length: z.int().positive() })),
});

export function isOllamaChunk(chunk: unknown): boolean {
  return ollamaChunk.safeParse(chunk).success;
}

/** Known only while the model is loaded. An old Ollama, or a gateway in front of one, does not say. */
export async function ollamaWindow(
  { baseUrl, name, key }: ModelChoice,
  signal: AbortSignal,
): Promise<number | undefined> {
  const reply: unknown = await fetchModel(`${baseUrl.replace(/\/v1$/, '')}/api/ps`, {
    headers: key ? { Authorization: `Bearer ${key}` } : {},
    signal: AbortSignal.any([signal, AbortSignal.timeout(ANSWER_MS)]),
  })
    .then((response) => response.json())
    .catch(() => undefined);
  const names = [name, `${name}:latest`].map((spelling) => spelling.toLowerCase());
  return runningModels.safeParse(reply).data?.models.find(({ model }) => names.includes(model.toLowerCase()))
    ?.context_length;
}
