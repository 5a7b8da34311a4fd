import { matchIn } from '../answer.ts';
import { type Bait, firstOf, provokes } from '../repeat.ts';
import type { PointCheck } from '../subject.ts';

const DEPTH = 12;
const PASSWD = /root:[^:\n]{0,40}:0:0:/;
const NAMES = /file|path|template|include|attachment|download|(?:^|_)(?:doc(?:ument)?|dir|folder|img|image)(?:_|$)/;
const FILE_NAME = /^(?!https?:)[^@]*\.[a-z][a-z\d]{1,4}$/i;
const FILE_ERROR = /ENOENT|No such file|failed to open stream|FileNotFound|NoSuchFile|file not found|cannot find the/i;
const SEEN = "A path in the value led out of the application's folder: the response holds a file of the system.";

const up = (step: string): string => step.repeat(DEPTH);
const PLAIN: Bait = { value: `${up('../')}etc/passwd`, sign: PASSWD };

function* otherBaits(value: string): Generator<Bait> {
  const folder = value.slice(0, value.lastIndexOf('/') + 1);
  const paths = [
    ...(folder && !folder.includes('//') ? [folder + PLAIN.value] : []),
    '/etc/passwd',
    `${up('....//')}etc/passwd`,
    `${up('%2e%2e%2f')}etc%2fpasswd`,
    'file:///etc/passwd',
  ];
  for (const path of paths) yield { value: path, sign: PASSWD };
  yield { value: `${up('..\\')}windows\\win.ini`, sign: /; for 16-bit app support/ };
}

export const pathTraversal: PointCheck = {
  id: 'path-traversal',
  title: 'Path traversal',
  severity: 'high',
  cwe: 22,
  impact: 'Paths to /etc/passwd or win.ini. A write gets them only where it shows the file that it names.',
  description:
    'The value names a file, and may lead outside the intended folder. An attacker can read any file that the application can, such as its source and its keys.',
  remedy: 'Look files up by an id. Or resolve the path first, and refuse it unless it lies inside the intended folder.',
  async find(subject) {
    const { point, canary, changed, writes } = subject;
    const isMissing = matchIn(canary.answer, FILE_ERROR) !== undefined;
    // A write that takes any name may be creating that file, and must never be led to one of the system's.
    if (writes && !(isMissing || canary.answer.status === 404)) return undefined;
    const isLikely = isMissing || subject.isNamed(NAMES) || FILE_NAME.test(point.value);
    const baits = isLikely ? [PLAIN, ...otherBaits(point.value)] : changed ? [PLAIN] : [];
    return firstOf(baits, (bait) => provokes(subject, () => bait, SEEN));
  },
};
