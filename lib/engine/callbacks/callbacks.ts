import type { Desk } from '../desk.ts';

export class Callbacks {
  constructor(_: Desk) {}
}
