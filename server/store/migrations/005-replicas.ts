import { sql, type Kysely } from 'kysely';

/** Gives each account its own session ids and order of events, and stores what replicas must know of each other. */
export async function prepareForReplicas(db: Kysely<unknown>): Promise<void> {
  const rekeyed = ['messages', 'turns', 'memories', 'calls', 'event_marks'].flatMap((table) => [
    `alter table ${table} rename column session_id to session_key`,
    `update ${table} set session_key = 'owner/' || session_key`,
  ]);
  const statements = [
    ...rekeyed,
    `alter table sessions rename column id to key`,
    `alter table sessions add column id text not null default ''`,
    `update sessions set id = key, key = 'owner/' || key`,
    `alter table sessions add column run_attempt integer not null default 0`,
    `alter table sessions add column connection_id text`,

    `alter table events rename to old_events`,
    `create table events (
      account text not null, position bigint not null, session_key text not null, sequence integer not null,
      event text not null,
      constraint events_of_account primary key (account, position),
      constraint events_of_session unique (session_key, sequence))`,
    `insert into events select 'owner', position, 'owner/' || session_id, sequence, event from old_events`,
    `drop table old_events`,
    `create table event_counters (account text primary key, position bigint not null)`,
    `insert into event_counters select 'owner', position from event_counter`,
    `drop table event_counter`,

    `create table connections (
      id text primary key, account text not null, device text not null, replica text not null,
      ready integer not null, opened_at bigint not null)`,
    `create index connections_by_account on connections (account)`,
  ];
  for (const statement of statements) await sql.raw(statement).execute(db);
}
