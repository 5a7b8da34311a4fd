import { FileUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../lib/client/format.ts';
import { readText } from '../../lib/client/fuzz-form.ts';
import { runTool } from '../../lib/client/use-tool.ts';
import { errorMessage } from '../../lib/core/errors.ts';
import { isTable, linesOf, readListFile } from '../../lib/core/fuzz/list-file.ts';
import type { PayloadList } from '../../lib/core/fuzz/stored.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { FilePicker } from '../common/controls.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';
import { type Loaded, LoadedList, loadedValues } from './loaded-list.tsx';

const MOST_TYPED = 5000;
const MAX_FILE_BYTES = 32 * 1024 * 1024;

interface ListDialogProps {
  /** The one to edit. */
  list: PayloadList | undefined;
  takenNames: readonly string[];
  onClose: () => void;
}

function contentOf(payloads: PayloadList['payloads'] = []): string | Loaded {
  if (typeof payloads === 'string') return payloads;
  const canBeTyped = payloads.length <= MOST_TYPED && payloads.every((value) => /^[^\r\n]+$/.test(value));
  return canBeTyped ? payloads.join('\n') : { columns: [payloads], column: 0 };
}

export function ListDialog({ list, takenNames, onClose }: ListDialogProps): VNode {
  const [name, setName] = useState(list?.name ?? '');
  const [content, setContent] = useState(() => contentOf(list?.payloads));
  const [fault, setFault] = useState<string>();
  const isRange = typeof list?.payloads === 'string' && typeof content === 'string';
  const values = typeof content === 'string' ? linesOf(content) : loadedValues(content);
  const spaced = values.filter((value) => value !== value.trim()).length;
  const trim = (): void => setContent(contentOf(values.map((value) => value.trim()).filter(Boolean)));
  const title = list ? `Edit ${list.name}` : 'New payload list';

  async function load(file: File): Promise<void> {
    if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is larger than 32 MiB. Split it.`);
    const columns = readListFile(file.name, await readText(file));
    setContent(isTable(file.name) ? { columns, column: 0, skipsFirst: columns.length > 1 } : contentOf(columns[0]));
    setName((typed) => typed || file.name.replace(/\.\w+$/, ''));
    setFault(undefined);
  }

  async function save(): Promise<void> {
    const isSame = (other = ''): boolean => other.toLowerCase() === name.trim().toLowerCase();
    if (!isSame(list?.name) && takenNames.some(isSame)) throw new Error('Another list has that name. Choose another.');
    await runTool('save_payload_list', isRange ? { name, range: content } : { name, values });
    onClose();
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <Form label={title} onSubmit={save}>
        <Field label="Name">
          <input
            required
            autofocus
            maxLength={100}
            value={name}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </Field>
        {typeof content === 'string' ? (
          <Field label={isRange ? 'Range' : 'Values, one a line'}>
            <textarea
              class="mono"
              rows={isRange ? 1 : 8}
              value={content}
              onInput={({ currentTarget }) => setContent(currentTarget.value)}
            />
          </Field>
        ) : (
          <LoadedList loaded={content} onChange={setContent} />
        )}
        {spaced > 0 && (
          <Banner
            tone="warn"
            action={
              <button type="button" onClick={trim}>
                Trim
              </button>
            }
          >
            Spaces at the start or end of {formatCount(spaced, 'value')} will be sent too.
          </Banner>
        )}
        <ErrorBanner error={fault} />
        <div class="row end">
          <FilePicker onPick={([file]) => file && void load(file).catch((error) => setFault(errorMessage(error)))}>
            {(pick) => (
              <button type="button" onClick={pick}>
                <FileUp /> Load a text or CSV file…
              </button>
            )}
          </FilePicker>
          <button class="primary">Save</button>
        </div>
      </Form>
    </Dialog>
  );
}
