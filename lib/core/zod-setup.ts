import { z } from 'zod';

// Zod probes `Function` before its first parse, which the extension's CSP forbids. Every entrypoint imports this first.
z.config({ jitless: true });
