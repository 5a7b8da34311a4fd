import { counted, pageOf, shorten } from '../../core/describe/budget.ts';
import type { Handler } from '../handler.ts';

const NAMES_A_LINE = 25;

const listed = (title: string, found: Iterable<[string, number]>): string[] => {
  const lines = Array.from(found, ([what, id]) => `${shorten(what, 200)} #${id}`);
  return lines.length > 0 ? [`${title}:`, ...lines] : [];
};

export const analyzeScripts: Handler<'analyze_scripts'> = async ({ id, query, offset = 0 }, { scriptReader }) => {
  if (id !== undefined && query !== undefined) throw new Error('Give id or query, not both.');
  const { read, unread, addresses, parameters, libraries, sourceMaps, partlyRead } = await scriptReader.survey(
    id ?? query ?? '',
  );
  if (read === 0) return 'No captured script matches. Browse or crawl the target, or widen the query.';

  const versioned = new Set(
    libraries.keys().flatMap((library) => (library.includes(' ') ? [library.split(' ')[0]] : [])),
  );
  const names = [...parameters].toSorted();
  const rows = Array.from({ length: Math.ceil(names.length / NAMES_A_LINE) }, (_, row) =>
    names.slice(row * NAMES_A_LINE, (row + 1) * NAMES_A_LINE).join(' '),
  );
  const requested = new Set(addresses.request.keys().map((line) => line.replace(/^[A-Z]+ /, '')));
  const mentions = addresses.mention
    .entries()
    .filter(([address]) => !requested.has(address))
    .toArray();
  const isAbsolute = ([address]: [string, number]): boolean => /^(?:\w+:)?\/\//.test(address);
  const lines = [
    ...listed(
      'Libraries',
      libraries.entries().filter(([library]) => !versioned.has(library)),
    ),
    ...listed('Source maps', sourceMaps),
    ...listed('Requests', addresses.request),
    ...listed('Client routes', addresses.route),
    ...(rows.length > 0 ? ['Parameters:', ...rows] : []),
    ...listed(
      'Other paths',
      mentions.filter((mention) => !isAbsolute(mention)),
    ),
    ...listed('Other URLs', mentions.filter(isAbsolute)),
  ];
  const head = [
    `Read the scripts of ${counted(read, 'response')}${lines.length === 0 ? ', and found nothing' : ''}.`,
    ...(unread > 0 ? [`${unread} older ones were not read. Narrow the query.`] : []),
    ...(partlyRead.size > 0 ? [`Read only in part: #${[...partlyRead].slice(0, 10).join(', #')}.`] : []),
  ];
  return [head.join(' '), ...pageOf(lines, offset, (line) => line)].join('\n');
};
