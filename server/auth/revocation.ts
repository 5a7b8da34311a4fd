import type { Logger } from 'pino';
import type { Agent } from '../agent/agent.ts';
import type { OpenRequests } from '../operations/open-requests.ts';
import type { Database } from '../store/schema.ts';
import { activeDevices, OWNER_DEVICE } from './tokens.ts';

const CHECK_MS = 1000;

/**
 * Cuts the open responses of revoked devices, and stops the runs of revoked accounts. Every replica looks at the
 * database for itself, so there is no message that one could miss.
 */
export function enforceRevocations(db: Database, open: OpenRequests, agent: Agent, log: Logger): AsyncDisposable {
  async function check(): Promise<void> {
    // Taken before the query, so that a device which pairs meanwhile is not mistaken for a revoked one.
    const connected = open.devices();
    connected.delete(OWNER_DEVICE);
    if (connected.size > 0) {
      for (const { id } of await activeDevices(db).select('devices.id').execute()) connected.delete(id);
      for (const device of connected) log.info({ device }, 'revoked device cut off');
      open.cut(connected);
    }
    const revoked = db.selectFrom('accounts').select('id').where('revoked_at', 'is not', null);
    const running = db.selectFrom('sessions').select(['id', 'account']).where('run_id', 'is not', null);
    for (const { id, account } of await running.where('account', 'in', revoked).execute()) {
      await agent.stop({ account, sessionId: id });
      log.info({ sessionId: id, account }, "revoked account's run stopped");
    }
  }

  let checking: Promise<void> | undefined;
  const timer = setInterval(() => {
    checking ??= check()
      .catch((error: unknown) => log.warn({ error }, 'revocations could not be checked'))
      .finally(() => (checking = undefined));
  }, CHECK_MS);
  return {
    async [Symbol.asyncDispose]() {
      clearInterval(timer);
      await checking;
    },
  };
}
