import type { VNode } from 'preact';
import { useIdentities } from '../../lib/client/access.ts';
import type { FuzzSettings } from '../../lib/client/fuzz-form.ts';
import { NOBODY } from '../../lib/core/identities/stored.ts';
import { Select, Switch } from '../common/controls.tsx';
import { Field } from '../common/form.tsx';

const ENCODINGS = [
  [undefined, 'Nothing more'],
  ['url_encode', 'URL'],
  ['base64_encode', 'Base64'],
  ['base64url_encode', 'Base64 for URLs'],
  ['hex_encode', 'Hex'],
  ['html_encode', 'HTML'],
  ['json_escape', 'JSON string'],
] as const;

const EXTRACTIONS = [
  ['regex', 'Regular expression'],
  ['json_path', 'JSON path'],
  ['selector', 'CSS selector'],
] as const;

const EXAMPLES = { regex: String.raw`Hello, (\w+)`, json_path: '$.user.email', selector: 'h1' };

interface FuzzOptionsProps {
  settings: FuzzSettings;
  onChange: (changes: Partial<FuzzSettings>) => void;
}

export function FuzzOptions({ settings: { identity, encoding, raw, extract }, onChange }: FuzzOptionsProps): VNode {
  const { value: identities = [] } = useIdentities();
  const names = [...identities.map(({ name }) => name), NOBODY].map((name) => [name, name] as const);
  return (
    <>
      <div class="fields">
        <Field label="Send as">
          <Select
            label="Send as"
            value={identity}
            options={[[undefined, 'As recorded'], ...names]}
            onChange={(chosen) => onChange({ identity: chosen })}
          />
        </Field>
        <Field label="Encode first with">
          <Select
            label="Encode first with"
            value={encoding}
            options={ENCODINGS}
            onChange={(chosen) => onChange({ encoding: chosen })}
          />
        </Field>
        <Field label="Extract by">
          <Select
            label="Extract by"
            value={extract.by}
            options={EXTRACTIONS}
            onChange={(by) => onChange({ extract: { ...extract, by } })}
          />
        </Field>
        <Field label="What to extract">
          <input
            class="mono"
            placeholder={EXAMPLES[extract.by]}
            value={extract.text}
            onInput={({ currentTarget }) => onChange({ extract: { ...extract, text: currentTarget.value } })}
          />
        </Field>
      </div>
      <Switch on={!raw} onChange={(on) => onChange({ raw: !on })}>
        Encode each payload for its place
      </Switch>
    </>
  );
}
