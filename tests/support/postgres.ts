import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from 'pg';
import { freePort } from './target.ts';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';

/** Debian keeps the server's programs off the PATH. */
function program(name: string) {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const newestFirst = versions.toSorted((a, b) => Number(b) - Number(a));
  return newestFirst.map((version) => join(DEBIAN_VERSIONS, version, 'bin', name)).find(existsSync) ?? name;
}

/** PostgreSQL refuses to run as root. */
function ownerIds() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export async function query(url: string, text: string, values: unknown[] = []) {
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A cluster of its own, in a scratch folder and on a loopback port. Only a `durable` one waits for the disk. */
export async function startPostgres({ durable = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'sidescope-postgres-'));
  const owner = ownerIds();
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder };
  const data = join(folder, 'data');
  const fresh = ['-D', data, '-U', 'sidescope', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  await promisify(execFile)(program('initdb'), fresh, options).catch((cause) => {
    rmSync(folder, { recursive: true });
    throw new Error(`Cannot set PostgreSQL up (${cause.message}). Install it, as with "apt-get install postgresql".`);
  });

  const port = await freePort();
  const settings = {
    port,
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    fsync: durable,
    max_connections: 300,
  };
  const args = ['-D', data, ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`])];

  async function start() {
    const child = spawn(program('postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    const exited = once(child, 'exit');
    await new Promise<void>((resolve, reject) => {
      let said = '';
      child.stderr.on('data', (chunk) => {
        said = said.slice(-2000) + chunk;
        if (said.includes('ready to accept connections')) resolve();
      });
      exited.then(() => reject(new Error(`PostgreSQL did not start: ${said}`)), reject);
    });
    return { pid: child.pid, end: (signal: NodeJS.Signals) => (child.kill(signal), exited) };
  }

  let server = await start();
  return {
    url: `postgres://sidescope@127.0.0.1:${port}/postgres`,
    pid: () => server.pid ?? 0,
    /** As a service manager does it: every connection is cut, and `meanwhile` runs while it is down. */
    async restart(meanwhile?: () => Promise<unknown>) {
      await server.end('SIGINT');
      await meanwhile?.();
      server = await start();
    },
    async stop() {
      await server.end('SIGQUIT');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
