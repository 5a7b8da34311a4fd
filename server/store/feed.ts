import type { Cluster, Topic } from '../cluster/cluster.ts';
import { PAGE_SIZE, readPage, type Cursor, type EventRow } from './events.ts';
import type { Database } from './schema.ts';

/** Larger events are not sent round. Those who want them read them. */
const MAX_HANDED_CHARS = 16_000;

interface News {
  rows: EventRow[];
  /** The accounts whose followers must read the database. */
  changed: string[];
}

interface Follower {
  handed: EventRow[];
  behind: boolean;
  wake: () => void;
}

/**
 * Takes stored events to their account's streams, on every replica. A stream is handed the rows as they are stored. If
 * one is not the very next, or may have been missed, the stream reads the database, so it has no gap and no repeat.
 */
export class Feed {
  /** By this replica. */
  storedCount = 0;
  readonly #db: Database;
  readonly #news: Topic<News>;
  readonly #followers = new Map<string, Set<Follower>>();

  constructor(db: Database, cluster: Cluster) {
    this.#db = db;
    this.#news = cluster.topic('events');
    this.#news.subscribe(({ rows, changed }) => {
      for (const row of rows) this.#tell(row.account, row);
      for (const account of changed) this.#tell(account);
    });
    cluster.onGap(() => {
      for (const account of this.#followers.keys()) this.#tell(account);
    });
  }

  /** Call it only once the rows are committed. */
  stored(rows: EventRow[]): void {
    if (rows.length === 0) return;
    this.storedCount += rows.length;
    const fits = ({ event }: EventRow): boolean => event.length <= MAX_HANDED_CHARS && rows.length <= 5 * PAGE_SIZE;
    const changed = new Set(rows.filter((row) => !fits(row)).map(({ account }) => account));
    this.#news.publish({ rows: rows.filter(fits), changed: [...changed] });
  }

  /** Their events were deleted, or may have been added to. */
  changed(accounts: readonly string[]): void {
    this.#news.publish({ rows: [], changed: [...new Set(accounts)] });
  }

  /** Ends when `signal` aborts, or the one session that is followed is deleted. */
  async *follow(from: Cursor, signal: AbortSignal): AsyncGenerator<EventRow[]> {
    const cursor = { ...from };
    const follower: Follower = { handed: [], behind: true, wake: () => {} };
    const wake = (): void => follower.wake();
    const followers = this.#followers.get(from.account) ?? new Set();
    this.#followers.set(from.account, followers.add(follower));
    signal.addEventListener('abort', wake);
    try {
      while (!signal.aborted) {
        const page = follower.behind ? await this.#catchUp(follower, cursor) : takeHanded(follower, cursor);
        if (!page) return;
        if (page.length > 0) yield page;
        if (follower.behind || follower.handed.length > 0 || signal.aborted) continue;
        await new Promise<void>((resolve) => (follower.wake = resolve));
      }
    } finally {
      signal.removeEventListener('abort', wake);
      followers.delete(follower);
      if (followers.size === 0) this.#followers.delete(from.account);
    }
  }

  #tell(account: string, row?: EventRow): void {
    for (const follower of this.#followers.get(account) ?? []) {
      // A slow reader holds no more than a page in memory.
      if (row && follower.handed.length < PAGE_SIZE) follower.handed.push(row);
      else follower.behind = true;
      follower.wake();
    }
  }

  async #catchUp(follower: Follower, cursor: Cursor): Promise<EventRow[] | undefined> {
    Object.assign(follower, { handed: [], behind: false });
    const page = await readPage(this.#db, cursor);
    const last = page.at(-1);
    if (last) cursor.after = placeOf(last, cursor);
    if (page.length === PAGE_SIZE) follower.behind = true;
    if (page.length === PAGE_SIZE || cursor.sessionKey === undefined) return page;
    const session = this.#db.selectFrom('sessions').select('key').where('key', '=', cursor.sessionKey);
    return (await session.executeTakeFirst()) && page;
  }
}

function takeHanded(follower: Follower, cursor: Cursor): EventRow[] {
  const page: EventRow[] = [];
  for (const row of follower.handed.splice(0)) {
    if (row.session_key !== (cursor.sessionKey ?? row.session_key)) continue;
    const ahead = placeOf(row, cursor) - cursor.after;
    if (ahead > 1) follower.behind = true;
    if (ahead !== 1) continue;
    page.push(row);
    cursor.after++;
  }
  return page;
}

function placeOf(row: EventRow, { sessionKey }: Cursor): number {
  return sessionKey === undefined ? row.position : row.sequence;
}
