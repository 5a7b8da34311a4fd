import { Option } from '@commander-js/extra-typings';
import type { ListenerOptions } from '../callbacks/listener.ts';
import { port, webUrl, words } from './option-values.ts';

export interface CallbackOptions {
  callbackPort?: number;
  callbackHost?: string;
  callbackUrl?: string;
}

export const callbackPort = new Option('--callback-port <n>', 'turn the callback listener on, at this port')
  .env('SIDESCOPE_CALLBACK_PORT')
  .argParser(port);

export const callbackHost = new Option('--callback-host <address>', 'where that listens, if not on 127.0.0.1')
  .env('SIDESCOPE_CALLBACK_HOST')
  .argParser(words);

export const callbackUrl = new Option('--callback-url <url>', 'the address by which targets reach it')
  .env('SIDESCOPE_CALLBACK_URL')
  .argParser(webUrl);

export function listenerOptions(options: CallbackOptions): ListenerOptions | undefined {
  const { callbackPort: port, callbackHost: host, callbackUrl: publicUrl } = options;
  if (port !== undefined) return { port, host, publicUrl };
  if (host === undefined && publicUrl === undefined) return undefined;
  throw new Error('The callback listener has an address but no port. Give --callback-port too.');
}
