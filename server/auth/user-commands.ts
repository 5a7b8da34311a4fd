import { z } from 'zod';
import type { Database } from '../store/schema.ts';
import {
  accountId,
  addAccount,
  requireActive,
  restoreAccount,
  revokeAccount,
  revokeDevice,
  setBudget,
  SHORT_ID_LENGTH,
} from './accounts.ts';
import { spentThisMonth } from './budget.ts';
import { CODE_LIFE_MINUTES, createPairingCode } from './pairing.ts';

const name = z.string();

export const userCommand = z.discriminatedUnion('action', [
  z.object({ action: z.literal('list') }),
  z.object({ action: z.enum(['add', 'restore', 'pair']), name }),
  z.object({ action: z.literal('revoke'), name, device: z.string().optional() }),
  z.object({ action: z.literal('budget'), name, tokens: z.int().min(0).nullable() }),
]);
export type UserCommand = z.infer<typeof userCommand>;

const ENTER_IT = "Enter it in the side panel, with the server's address:";

/** Gives the lines to print. A new token or code is the last. */
export async function runUserCommand(db: Database, command: UserCommand): Promise<string[]> {
  if (command.action === 'list') return listUsers(db);
  const id = accountId(command.name);
  switch (command.action) {
    case 'add':
      return [
        `Added ${id}. This token is for one device, and is shown only now. ${ENTER_IT}`,
        await addAccount(db, id),
      ];
    case 'restore':
      return [`Restored ${id}, with a new token. ${ENTER_IT}`, await restoreAccount(db, id)];
    case 'pair':
      await requireActive(db, id);
      return [
        `This code pairs one more device of ${id}, within ${CODE_LIFE_MINUTES} minutes. ${ENTER_IT}`,
        await createPairingCode(db, id),
      ];
    case 'revoke':
      await (command.device === undefined ? revokeAccount(db, id) : revokeDevice(db, id, command.device));
      return [command.device === undefined ? `Revoked ${id}, on every device.` : `Revoked that device of ${id}.`];
    case 'budget':
      await setBudget(db, id, command.tokens);
      return [`${id} may spend ${command.tokens?.toLocaleString('en') ?? 'any number of'} model tokens a month.`];
  }
}

async function listUsers(db: Database): Promise<string[]> {
  const accounts = await db.selectFrom('accounts').selectAll().orderBy('id').execute();
  const allDevices = await db.selectFrom('devices').selectAll().orderBy('created_at').execute();
  const devices = Map.groupBy(allDevices, ({ account }) => account);
  return accounts.flatMap((account) => {
    const status = account.revoked_at === null ? 'active' : `revoked ${day(account.revoked_at)}`;
    const budget = account.budget === null ? '' : ` of ${account.budget.toLocaleString('en')}`;
    return [
      `${account.id}: ${status}, ${spentThisMonth(account).toLocaleString('en')}${budget} model tokens this month`,
      ...(devices.get(account.id) ?? []).map(({ id, created_at: added, used_at: used }) => {
        const use = used === null ? 'not used yet' : `last used ${day(used)}`;
        return `  device ${id.slice(0, SHORT_ID_LENGTH)}, added ${day(added)}, ${use}`;
      }),
    ];
  });
}

function day(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
