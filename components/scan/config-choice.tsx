import { Pencil, Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import type { ScanConfig } from '../../lib/core/scan/stored.ts';
import { IconButton, Select } from '../common/controls.tsx';
import { Field } from '../common/form.tsx';

interface ConfigChoiceProps {
  configs: readonly ScanConfig[];
  chosen: ScanConfig | undefined;
  onChange: (name: string | undefined) => void;
  onEdit: (config: ScanConfig) => void;
}

export function ConfigChoice({ configs, chosen, onChange, onEdit }: ConfigChoiceProps): VNode {
  return (
    <div class="row tight scan-config">
      <Field label="Configuration">
        <Select
          label="Configuration"
          value={chosen?.name}
          options={[[undefined, 'Default settings'], ...configs.map(({ name }) => [name, name] as const)]}
          onChange={onChange}
        />
      </Field>
      {chosen && <IconButton icon={Pencil} label="Edit configuration" onClick={() => onEdit(chosen)} />}
      <IconButton icon={Plus} label="New configuration" onClick={() => onEdit({ name: '' })} />
    </div>
  );
}
