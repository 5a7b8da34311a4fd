import { type LucideIcon, Search } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { type Status, STATUSES } from '../../lib/client/words.ts';

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon: Icon, label, disabled, onClick }: IconButtonProps): VNode {
  return (
    <button type="button" class="icon" aria-label={label} title={label} disabled={disabled} onClick={onClick}>
      <Icon />
    </button>
  );
}

interface SwitchProps {
  on: boolean;
  /** For a switch with no text of its own. */
  label?: string;
  children?: ComponentChildren;
  onChange: (on: boolean) => void;
}

/** Unlike a checkbox, it moves only when `on` does, so it never shows a setting that the worker refused. */
export function Switch({ on, label, children, onChange }: SwitchProps): VNode {
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-checked={on}
      aria-label={label}
      onClick={() => onChange(!on)}
    >
      <span class="switch-track" />
      {children}
    </button>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T | undefined;
  options: readonly (readonly [value: T, text: string])[];
  onChange: (value: T) => void;
}

export function Segmented<T>({ label, value, options, onChange }: ChoiceProps<T>): VNode {
  return (
    <div class="segmented" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={text} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}

/** Like `Switch`, it shows only what `value` says. */
export function Select<T>({ label, value, options, onChange }: ChoiceProps<T>): VNode {
  const selected = options.findIndex(([option]) => option === value);
  return (
    <select
      aria-label={label}
      value={options[selected]?.[1]}
      onChange={({ currentTarget }) => {
        const chosen = options[currentTarget.selectedIndex];
        currentTarget.selectedIndex = selected;
        if (chosen !== undefined) onChange(chosen[0]);
      }}
    >
      {options.map(([, text]) => (
        <option key={text}>{text}</option>
      ))}
    </select>
  );
}

interface SearchBoxProps {
  label: string;
  placeholder?: string;
  value: string;
  onInput: (value: string) => void;
}

export function SearchBox({ label, placeholder = label, value, onInput }: SearchBoxProps): VNode {
  return (
    <div class="search-box">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        value={value}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </div>
  );
}

interface FilePickerProps {
  multiple?: boolean;
  onPick: (files: File[]) => void;
  /** Draws the button that calls `pick`. */
  children: (pick: () => void) => VNode;
}

export function FilePicker({ multiple, onPick, children }: FilePickerProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      {children(() => input.current?.click())}
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        onChange={({ currentTarget }) => {
          onPick([...(currentTarget.files ?? [])]);
          // Otherwise choosing the same file again would go unnoticed.
          currentTarget.value = '';
        }}
      />
    </>
  );
}

export function StatusWord({ status }: { status: Status }): VNode {
  const { word, tone } = STATUSES[status];
  return <span class={`status ${tone}`}>{word}</span>;
}
