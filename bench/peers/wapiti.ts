import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { runProgram, scratch, serve, type Site } from '../harness/local.ts';
import { fromDebian } from './install.ts';
import { relay } from './relay.ts';

/** Its modules for the classes that Sidescope audits. `blindsql` is left out, because it only measures time. */
const MODULES = 'xss,permanentxss,sql,exec,file,redirect,crlf,ssrf';
const CWES: Record<string, number> = {
  'Cross Site Scripting': 79,
  'SQL Injection': 89,
  'Command execution': 78,
  'Path Traversal': 22,
  'Open Redirect': 601,
  'CRLF Injection': 113,
  'Server Side Request Forgery': 918,
};

const report = z.object({ vulnerabilities: z.record(z.string(), z.array(z.object({ path: z.string() }))) });

/** Stands in for the public server that Wapiti has targets call, and later asks which of them did. */
function startEndpoint(): Promise<Site> {
  const calls: Record<string, Record<string, object[]>> = {};
  return serve(({ url = '', method }, response) => {
    const [, page, parameter] = /^\/ssrf\/\w+\/(\d+)\/(\w+)/.exec(url) ?? [];
    if (page && parameter) (calls[page] ??= {})[parameter] = [{ url, method, ip: '127.0.0.1', date: new Date() }];
    response
      .setHeader('Content-Type', 'application/json')
      .end(JSON.stringify(url.startsWith('/get_ssrf') ? calls : {}));
  });
}

/** Wapiti's proxy. It reaches these origins and no other, and opens no tunnel. */
function startFence(origins: readonly string[]): Promise<Site> {
  return serve((request, response) => {
    const address = request.url ?? '';
    const origin = origins.find((allowed) => address.startsWith(`${allowed}/`));
    // Its own --exclude fails under Python 3.11, and a sign-out would cost it the signed-in pages.
    if (origin && address !== `${origin}/logout`)
      relay(Number(new URL(origin).port), address.slice(origin.length), request, response);
    else response.writeHead(403).end();
  });
}

export async function runWapiti(
  entry: string,
  { cookie, depth }: { cookie?: string; depth?: number },
): Promise<{ cwe: number; path: string }[]> {
  const { origin } = new URL(entry);
  using folder = scratch();
  await using endpoint = await startEndpoint();
  await using fence = await startFence([origin, endpoint.origin]);
  // Without this file it tries to download one as it starts, for a module that is not even chosen.
  writeFileSync(join(folder.path, 'apps.json'), '{}');
  const output = join(folder.path, 'report.json');
  const args = [
    [
      '--url',
      `${origin}/`,
      '--start',
      entry,
      '--scope',
      'folder',
      '--module',
      MODULES,
      '--format',
      'json',
      '--output',
      output,
    ],
    ['--proxy', fence.origin, '--endpoint', `${endpoint.origin}/`, '--no-bugreport'],
    ['--store-session', folder.path, '--store-config', folder.path],
    depth ? ['--depth', String(depth)] : [],
    cookie ? ['--header', `Cookie: ${cookie}`] : [],
  ];
  // Its HTTP library lets the environment overrule --proxy.
  const env = {
    http_proxy: fence.origin,
    https_proxy: fence.origin,
    no_proxy: '',
    NO_PROXY: '',
    HOME: folder.path,
    LC_ALL: 'C.UTF-8',
    LANGUAGE: 'en',
  };
  await using wapiti = runProgram(fromDebian('wapiti', '/usr/bin/wapiti'), args.flat(), env);
  wapiti.stdout?.resume();
  await once(wapiti, 'exit');
  const { vulnerabilities } = report.parse(JSON.parse(readFileSync(output, 'utf8')));
  return Object.entries(vulnerabilities).flatMap(([name, found]) =>
    found.map(({ path }) => ({ cwe: CWES[name] ?? 0, path })),
  );
}
