import { posix } from 'node:path';

export const HOME = '/srv/shop';

/** Every file that the shop's flaws can reach. None of it comes from the machine. */
const FILES = new Map(
  Object.entries({
    '/etc/passwd': `root:x:0:0:root:/root:/bin/bash
daemon:x:1:1:daemon:/usr/sbin:/usr/sbin/nologin
bin:x:2:2:bin:/bin:/usr/sbin/nologin
www-data:x:33:33:www-data:/var/www:/usr/sbin/nologin
`,
    '/etc/group': 'root:x:0:\ndaemon:x:1:\nwww-data:x:33:\n',
    '/etc/hosts': '127.0.0.1\tlocalhost\n',
    '/etc/hostname': 'trailhead\n',
    [`${HOME}/leaflets/tent-care.txt`]: 'Dry the tent before you pack it, and keep the zips free of sand.\n',
    [`${HOME}/policies/warranty`]: 'We mend or replace anything that fails within two years.\n',
  }),
);

export function readFile(path: string): string | undefined {
  return FILES.get(posix.resolve(HOME, path));
}
