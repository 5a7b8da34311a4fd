import { Pencil, Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import type { ScanConfig } from '../../lib/core/scan/stored.ts';
import { IconButton, Select } from '../common/controls.tsx';
import { Field } from '../common/form.tsx';

interface ConfigChoiceProps {
  configs: readonly ScanConfig[];
  chosen: ScanConfig | undefined;
  onChange: (name: string | undefined) => void;
  onEdit: (config: ScanConfig) => void;
  onDelete: (name: string) => void;
}

export function ConfigChoice({ configs, chosen, onChange, onEdit, onDelete }: ConfigChoiceProps): VNode {
  return (
    <div class="row tight bottom">
      <Field label="Configuration">
        <Select
          label="Configuration"
          value={chosen?.name}
          options={[[undefined, 'Default settings'], ...configs.map(({ name }) => [name, name] as const)]}
          onChange={onChange}
        />
      </Field>
      {chosen && <IconButton icon={Pencil} label="Edit configuration" onClick={() => onEdit(chosen)} />}
      {chosen && <IconButton icon={Trash2} label="Delete configuration" onClick={() => onDelete(chosen.name)} />}
      <IconButton icon={Plus} label="New configuration" onClick={() => onEdit({ name: '' })} />
    </div>
  );
}
