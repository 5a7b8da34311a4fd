export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A guard said no. It is reported as "denied", where any other error is "failed". */
export class Denied extends Error {}
