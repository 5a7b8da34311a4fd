const EXCERPT_LENGTH = 24;

export class QueryError extends Error {
  /** An index into the query's text. */
  readonly position: number;

  constructor(query: string, position: number, problem: string) {
    const excerpt = query.slice(position, position + EXCERPT_LENGTH).toWellFormed();
    const cut = position + EXCERPT_LENGTH < query.length ? '…' : '';
    const place = excerpt === '' ? 'at its end' : `at character ${position + 1} (${excerpt}${cut})`;
    super(`Bad query ${place}: ${problem}`);
    this.position = position;
  }
}
