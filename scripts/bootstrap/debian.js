import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { step, works } from './steps.js';

/**
 * Installs Debian's packages, if this is a Debian machine where we may, and says whether it did.
 * @param {string} title
 * @param {string[]} packages
 */
export async function installFromDebian(title, packages) {
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo', '--non-interactive'];
  const apt = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  if (!isDebian() || !works([...apt, '--version'])) return false;
  await step("Updating Debian's package lists", [...apt, 'update']);
  await step(`Installing Debian's ${title}`, [...apt, 'install', '--yes', ...packages]);
  return true;
}

/** For the tests and the benchmark of a team's server. Where they cannot be installed, those say so themselves. */
export async function ensureTeamServers() {
  const missing = [
    ...(hasPostgres() ? [] : ['postgresql']),
    ...(existsSync('/usr/sbin/nginx') || works(['nginx', '-v']) ? [] : ['nginx-light']),
  ];
  if (missing.length > 0) await installFromDebian(missing.join(' and '), missing);
}

/** Ubuntu does not count: its package of Chromium installs a snap. */
function isDebian() {
  return existsSync('/etc/os-release') && /^ID=(debian|kali)$/m.test(readFileSync('/etc/os-release', 'utf8'));
}

function hasPostgres() {
  const root = '/usr/lib/postgresql';
  const versions = existsSync(root) ? readdirSync(root) : [];
  return versions.some((version) => existsSync(`${root}/${version}/bin/initdb`)) || works(['initdb', '-V']);
}
