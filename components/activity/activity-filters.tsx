import type { VNode } from 'preact';
import { formatZone, fromTimeInput, toTimeInput } from '../../lib/client/format.ts';
import { ACTORS, STATUSES } from '../../lib/client/words.ts';
import type { AuditFilter } from '../../lib/core/audit.ts';
import { outcome } from '../../lib/protocol/mcp.ts';
import { Select } from '../common/controls.tsx';
import { Field } from '../common/form.tsx';

const REST_OF_MINUTE_MS = 59_999;

interface ActivityFiltersProps {
  filter: AuditFilter;
  onChange: (change: AuditFilter) => void;
}

export function ActivityFilters({ filter, onChange }: ActivityFiltersProps): VNode {
  const zone = formatZone(filter.from ?? filter.until ?? Date.now());
  return (
    <div class="activity-filters stack">
      <div class="row wrap">
        <Select<AuditFilter['kind']>
          label="Kind"
          value={filter.kind}
          options={[
            [undefined, 'Any kind'],
            ['request', 'Requests sent'],
            ['call', 'Tool calls'],
            ['setting', 'Settings'],
          ]}
          onChange={(kind) => onChange({ kind })}
        />
        <Select<AuditFilter['actor']>
          label="Actor"
          value={filter.actor}
          options={[
            [undefined, 'Anyone'],
            ...(['agent', 'mcp', 'tester'] as const).map((actor) => [actor, ACTORS[actor]] as const),
          ]}
          onChange={(actor) => onChange({ actor })}
        />
        <Select<AuditFilter['outcome']>
          label="Outcome"
          value={filter.outcome}
          options={[
            [undefined, 'Any outcome'],
            ...([...outcome.options, 'asking', 'running'] as const).map(
              (status) => [status, STATUSES[status].word] as const,
            ),
          ]}
          onChange={(chosen) => onChange({ outcome: chosen })}
        />
      </div>
      <div class="fields">
        <Field label={`From (${zone})`}>
          <input
            type="datetime-local"
            defaultValue={toTimeInput(filter.from)}
            onInput={({ currentTarget }) => onChange({ from: fromTimeInput(currentTarget.value) })}
          />
        </Field>
        <Field label="Until the end of">
          <input
            type="datetime-local"
            defaultValue={toTimeInput(filter.until)}
            onInput={({ currentTarget }) => {
              const minute = fromTimeInput(currentTarget.value);
              onChange({ until: minute && minute + REST_OF_MINUTE_MS });
            }}
          />
        </Field>
      </div>
    </div>
  );
}
