import { type Check, inBody } from '../check.ts';
import { notWithdrawn } from '../retest.ts';

/** The content must agree with the name, since many applications answer every path with their start page. */
const FILES = [
  { name: 'Git repository', path: /\/\.git\/(?:HEAD|config)$/, sign: /^ref: refs\/|repositoryformatversion/ },
  {
    name: 'environment file',
    path: /\/\.env(?:\.(?:local|prod|production|dev|development|bak))?$/,
    sign: /^(?:export )?[A-Z][A-Z\d_]{2,60}=/m,
  },
  { name: 'password file', path: /\/\.htpasswd$/, sign: /^[\w.-]{1,60}:(?:\$\w{1,4}\$|\{SHA\})/m },
  {
    name: 'database dump',
    path: /(?:dump|backup|db|database)[^/]{0,40}\.sql$/i,
    sign: /^-- (?:MySQL|MariaDB|PostgreSQL database) dump/m,
  },
];

export const internalFileExposed: Check = {
  id: 'internal-file-exposed',
  title: 'Internal file is served',
  severity: 'high',
  confidence: 'certain',
  cwe: 538,
  description:
    'The web server hands out a file that belongs to the deployment and not to the site. Version control data can be used to rebuild the source code, and configuration files and dumps often hold credentials.',
  steps: ['Send the request in the evidence.', 'Note that the response is the file itself.'],
  remedy: 'Remove the file from the web root, refuse such paths in the web server, and change any secret that it held.',
  applies: (view) => view.succeeded && !view.isHostedFile,
  find({ url, content }) {
    const file = FILES.find(({ path }) => path.test(url.pathname));
    const head = file ? content.text.slice(0, 4096) : '';
    return file && !/^\s*</.test(head) ? inBody(file.sign.exec(head)?.[0], file.name) : [];
  },
  doubt: notWithdrawn,
};
