// npm's `prepare` is the only script that runs both for `npm pack` and for an install from git.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { bootstrap } from './bootstrap/bootstrap.js';
import { ROOT } from './bootstrap/steps.js';

// It also runs after a plain `npm install`. Only when npm is making a tarball does it name the folder here.
if (isAbsolute(process.env.npm_package_resolved ?? '')) {
  if (process.env.npm_config_global === 'true') undoLinkToClone(process.env.npm_config_global_prefix);
  await bootstrap('package', []);
}

/**
 * For `npm install --global GIT_URL`, npm runs a second install in a temporary clone, which inherits `--global` and
 * so puts a link to that clone where the package belongs. npm would unpack through the link, and then delete the clone.
 * @param {string} prefix
 */
function undoLinkToClone(prefix) {
  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', process.env.npm_package_name);
  if (!existsSync(place) || realpathSync(place) !== realpathSync(ROOT)) return;
  unlinkSync(place);
  mkdirSync(place);
}
