import { mark } from '../../checks/check.ts';
import { snakeCase } from '../../secrets/names.ts';
import type { Proof } from '../probe.ts';
import { twice } from '../repeat.ts';
import type { PointCheck } from '../subject.ts';
import type { Point } from '../target.ts';

const NAMES =
  /url|webhook|callback|endpoint|(?:^|_)(?:uri|link|href|src|source|feed|image|img|avatar|site|website|proxy|fetch|remote|import)(?:_|$)/;

export function mayNameAddress({ name, value, role }: Point): boolean {
  return role === 'input' && (/^https?:\/\//i.test(value) || NAMES.test(snakeCase(name)));
}

export const serverSideRequest: PointCheck = {
  id: 'server-side-request',
  title: 'Server-side request forgery',
  severity: 'high',
  cwe: 918,
  impact: 'An address on your own callback listener, and no other. It is skipped while the listener is off.',
  description:
    'The server requests an address that the value names. An attacker may reach services that only the server can, such as those of its own network. Which addresses it can reach was not tested.',
  remedy: 'Request only hosts on a fixed list, check the address again after each redirect, and refuse private ones.',
  async find(subject) {
    const { callbacks } = subject.sender.probe;
    if (!callbacks || !mayNameAddress(subject.point)) return undefined;
    return twice(async (): Promise<Proof | undefined> => {
      const url = await callbacks.create();
      const proof = await subject.send(url);
      if (!(await callbacks.wasCalled(url))) return undefined;
      const id = url.slice(url.lastIndexOf('/') + 1);
      const seen = `The callback listener was called at an address that only this request named: ${id}.`;
      return { proof, control: subject.baseline, seen, highlights: mark('response.body', id) };
    });
  },
};
