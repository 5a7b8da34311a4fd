import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import type { Loaded } from '../../lib/client/use-load.ts';
import { errorMessage } from '../../lib/core/errors.ts';
import { ErrorBanner } from './banner.tsx';

type View<Props> = (props: Props) => VNode;

/** A view whose code loads when it is first shown, so that the side panel opens without it. */
export function lazy<Props extends object>(load: () => Promise<View<Props>>): View<Props> {
  const loaded = signal<Loaded<View<Props>>>({});
  let loading: Promise<unknown> | undefined;
  return function Lazy(props) {
    loading ??= load().then(
      (value) => (loaded.value = { value }),
      (error: unknown) => (loaded.value = { error: errorMessage(error) }),
    );
    const { value: Shown, error } = loaded.value;
    return Shown ? <Shown {...props} /> : <ErrorBanner error={error} />;
  };
}
