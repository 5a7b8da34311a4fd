import { expect } from 'vitest';
import { clientOf } from './harness.ts';

export const refusal = (status, pattern) => ({ status, body: { error: expect.stringMatching(pattern) } });

/** Runs a `users` command as the operator, and gives the lines that it prints. */
export async function users(server, command) {
  const { status, body } = await server.request('POST', '/api/v1/users', command);
  if (status !== 200) throw new Error(body.error);
  return body.lines;
}

export const deviceOf = ({ url }, token) => ({ ...clientOf({ url, token }), token });

export const addUser = async (server, name) => deviceOf(server, (await users(server, { action: 'add', name })).at(-1));

export const codeFor = async (server, name) => (await users(server, { action: 'pair', name })).at(-1);

/** `from` is the client's address, as a proxy gives it. */
export const pair = (server, code, from?) =>
  server.request('POST', '/api/v1/pair', { code }, { Authorization: '', ...(from && { 'X-Forwarded-For': from }) });

export const statusOf = async (client) => (await client.request('GET', '/api/v1/sessions')).status;

export const BEHIND_PROXY = { publicUrl: 'https://agent.example.test' };
