import { z } from 'zod';

/** How many tokens the model takes at once. Left out, it is the provider's `defaultWindow`. */
export const contextWindow = z.int().min(4000).max(10_000_000);

/** `GET /api/v1/model`. The server describes its providers, so the extension knows nothing about any of them. */
export const modelStatus = z.object({
  current: z
    .object({
      provider: z.string(),
      name: z.string(),
      url: z.string().optional(),
      hasKey: z.boolean(),
      contextWindow: contextWindow.optional(),
    })
    .nullable(),
  /** False when the server's environment sets the model. */
  editable: z.boolean(),
  providers: z.array(
    z.object({
      id: z.string(),
      label: z.string(),
      exampleModel: z.string(),
      needsKey: z.boolean(),
      needsUrl: z.boolean(),
      defaultUrl: z.string().optional(),
      defaultWindow: z.number(),
    }),
  ),
});
export type ModelStatus = z.infer<typeof modelStatus>;

/** `PUT /api/v1/model` gives a `modelStatus`. With no `key`, the saved one stays if provider and URL do. */
export const modelSetup = z.object({
  provider: z.string(),
  name: z.string().trim().min(1).max(200),
  url: z.url({ protocol: /^https?$/ }).optional(),
  key: z.string().trim().max(2000).optional(),
  contextWindow: contextWindow.optional(),
});
export type ModelSetup = z.infer<typeof modelSetup>;
