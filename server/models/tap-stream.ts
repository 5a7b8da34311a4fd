import type { LanguageModelMiddleware } from 'ai';
import { sieves } from './fetch.ts';
import { Shortcut } from './shortcut.ts';

type Streamed = Awaited<ReturnType<NonNullable<LanguageModelMiddleware['wrapStream']>>>;
type Part = Streamed['stream'] extends ReadableStream<infer Item> ? Item : never;
type DeltaPart = Extract<Part, { type: 'text-delta' | 'reasoning-delta' }>;

/**
 * Shows `watch` each part as the provider gives it, and hands the SDK each run of deltas as one, without the raw chunks.
 * The SDK takes every part through a dozen streams and keeps it, which would be most of what a busy server does.
 */
export function tapStream(watch: (part: Part) => void): LanguageModelMiddleware {
  return {
    async wrapStream({ doStream }) {
      const shortcut = new Shortcut();
      const { stream, ...rest } = await sieves.run((piece) => shortcut.sift(piece), doStream);
      const parts = joinDeltas(stream, watch, shortcut);
      const joined = new ReadableStream<Part>({
        async pull(controller): Promise<void> {
          const next = await parts.next();
          if (next.done) controller.close();
          else controller.enqueue(next.value);
        },
      });
      return { ...rest, stream: joined };
    },
  };
}

async function* joinDeltas(
  parts: AsyncIterable<Part>,
  watch: (part: Part) => void,
  shortcut: Shortcut,
): AsyncGenerator<Part> {
  let run: DeltaPart | undefined;
  const onText = (delta: string): void => {
    if (!run) return;
    run.delta += delta;
    watch({ ...run, delta });
  };
  for await (const part of parts) {
    watch(part);
    if (part.type === 'raw') {
      shortcut.onChunk();
      continue;
    }
    // One with the provider's annotations, such as a signature, goes on as it is.
    const plain = (part.type === 'text-delta' || part.type === 'reasoning-delta') && !part.providerMetadata;
    shortcut.onPart(plain ? { text: part.delta, onText } : undefined);
    if (plain && run?.type === part.type && run.id === part.id) {
      run.delta += part.delta;
      continue;
    }
    const ended = run;
    run = plain ? { ...part } : undefined;
    if (ended) yield ended;
    if (!plain) yield part;
  }
  if (run) yield run;
}
