import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { freePort, runProgram, scratch, until } from '../harness/local.ts';
import { fromDebian } from './install.ts';

const DATA = 'attic cache index locks log media media_attic media_meta meta pages tmp'.split(' ');
/** With these off, nothing that a scanner sends can make the wiki call out. */
const OFFLINE = 'fsockopen,stream_socket_client,mail,gethostbyaddr,gethostbyname,dns_get_record';

/** Debian's DokuWiki, with settings and data of its own: two pages that anyone may read. Gives its port. */
export async function startDokuWiki(running: AsyncDisposableStack): Promise<number> {
  const root = dirname(fromDebian('dokuwiki', '/usr/share/dokuwiki/doku.php'));
  const { path } = running.use(scratch());
  for (const name of DATA) mkdirSync(join(path, 'data', name), { recursive: true });
  const files = {
    'prepend.php': `<?php define('DOKU_CONF', __DIR__ . '/');`,
    'local.php': `<?php $conf['savedir'] = __DIR__ . '/data'; $conf['useacl'] = 1; $conf['dnslookups'] = 0; $conf['updatecheck'] = 0;`,
    'acl.auth.php': '* @ALL 1\n',
    'users.auth.php': '',
    'data/pages/start.txt': '====== Field notes ======\nSee the [[packing]] list.\n',
    'data/pages/packing.txt': '====== Packing ======\n  * A tent\n  * A kettle\n',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  const settings = [
    `auto_prepend_file=${join(path, 'prepend.php')}`,
    `session.save_path=${join(path, 'data/tmp')}`,
    `error_log=${join(path, 'errors.log')}`,
    `disable_functions=${OFFLINE}`,
    'allow_url_fopen=0',
  ];
  const port = await freePort();
  const args = ['-q', ...settings.flatMap((setting) => ['-d', setting]), '-S', `127.0.0.1:${port}`, '-t', root];
  running.use(runProgram(fromDebian('php-cli', '/usr/bin/php'), args)).stdout?.resume();
  await until('DokuWiki', async () =>
    (await (await fetch(`http://127.0.0.1:${port}/doku.php`)).text()).includes('Field notes'),
  );
  return port;
}
