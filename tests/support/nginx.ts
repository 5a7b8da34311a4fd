import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { scratchFolder } from './command.ts';

const SHIPPED = join(import.meta.dirname, '../../deploy/nginx.conf');
const PROGRAM = existsSync('/usr/sbin/nginx') ? '/usr/sbin/nginx' : 'nginx';

/** nginx with the configuration that Sidescope ships, on a loopback port, before two replicas. */
export async function startNginx(port: number, replicaPorts: number[]) {
  const { path, remove } = scratchFolder();
  const site = readFileSync(SHIPPED, 'utf8')
    .replaceAll(/replica-(\d):9080/g, (_, number) => `127.0.0.1:${replicaPorts[number - 1]}`)
    .replace(':8080', `:${port}`);
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${path};`);
  const config = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${scratch.join(' ')}\n${site} }`;
  writeFileSync(join(path, 'nginx.conf'), config);

  const child = spawn(PROGRAM, ['-p', path, '-c', 'nginx.conf', '-e', 'error.log'], { stdio: 'inherit' });
  const ended = once(child, 'close');
  ended.catch(() => {});
  await once(child, 'spawn').catch((cause) => {
    throw new Error('Cannot run nginx. Install it, as with "apt-get install nginx".', { cause });
  });
  const stop = async () => {
    child.kill();
    await ended;
    remove();
  };
  await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/healthz`), { timeout: 15_000 });
  return { stop, errors: () => readFileSync(join(path, 'error.log'), 'utf8') };
}
