import { z } from 'zod';

export const exchangeId = z.int().describe('Exchange id');
export const headerLines = z.array(z.string()).max(200).describe('"Name: value" lines');
export const trafficQuery = z.string().optional().describe('As in search_traffic');
export const offset = z.int().min(0).optional();
export const maxTokens = z.int().min(50).max(50_000).optional().describe('Result budget, default 2000');
