import type { ExchangeSummary } from '../exchange.ts';
import type { MaskedExchange } from '../masked-exchange.ts';
import { bodyFields, cookieFields, type Field, queryFields } from '../site-map/fields.ts';
import { isPlaceholder, keyOf, type Parameter, pathOf, type Route } from '../site-map/route.ts';
import { splitUrl } from '../site-map/template.ts';
import { counted, countTokens, shareLines, shorten, shortenTo } from './budget.ts';

const EXAMPLES = 3;
const PATH_EXAMPLES = 12;
/** What browsers send with everything. */
const COMMON_HEADER =
  /^(?::.*|sec-.*|accept.*|content-.*|if-.*|user-agent|host|connection|cache-control|pragma|priority|referer|origin|cookie|dnt|te|upgrade.*)$/i;

type Mask = (text: string) => string;

function statusWord({ status }: ExchangeSummary): string {
  return status === 0 ? 'failed' : String(status);
}

function standing({ ids, tests }: Route): string {
  return ids.length === 0 ? 'unvisited' : tests > 0 ? 'tested' : '';
}

/** `rows` are the route's newest exchanges. */
export function describeRoute(route: Route, rows: readonly ExchangeSummary[], mask: Mask): string {
  const { method, operation, ids, declared } = route;
  const statuses = [...new Set(rows.map(statusWord))].toSorted().slice(0, 6).join(',');
  const visits = ids.length > 0 ? [`×${ids.length}`, statuses, `#${ids[0]}`] : [];
  const summary = ids.length === 0 && declared[0]?.summary ? `(${shorten(mask(declared[0].summary), 60)})` : '';
  return [
    shorten(method, 20),
    shorten(pathOf(route), 160),
    shorten(operation, 120),
    ...visits,
    standing(route),
    summary,
  ]
    .filter(Boolean)
    .join(' ');
}

function pathFields(route: Route, { url }: ExchangeSummary): Field[] {
  const real = splitUrl(url).path.slice(1).split('/');
  return route.segments.flatMap((name, index) => {
    const value = name === '{path}' ? real.slice(index).join('/') : (real[index] ?? '');
    const twin = route.segments.indexOf(name) === route.segments.lastIndexOf(name) ? '' : ` (segment ${index + 1})`;
    return isPlaceholder(name) ? [{ place: 'path', name: name.replace(/^\{(\w+)\}$/, '$1') + twin, value }] : [];
  });
}

function requestFields({ request }: MaskedExchange): Field[] {
  const headers = request.headers.filter(([name]) => !COMMON_HEADER.test(name));
  return [
    ...queryFields(splitUrl(request.url).query),
    ...bodyFields(request),
    ...headers.map(([name, value]) => ({ place: 'header', name: name.toLowerCase(), value })),
    ...cookieFields(request.headers),
  ];
}

function parameterLines(seen: readonly Field[], declared: readonly Parameter[], mask: Mask): string[] {
  const label = ({ place, name }: Field | Parameter): string =>
    `${place} ${place === 'header' ? name.toLowerCase() : name}`;
  const fields = Map.groupBy(seen, label);
  const stated = new Map(declared.map((parameter) => [mask(label(parameter)), parameter]));
  return Array.from(new Set([...fields.keys(), ...stated.keys()]), (key) => {
    const values = [...new Set(fields.get(key)?.map(({ value }) => value))];
    const most = key.startsWith('path ') ? PATH_EXAMPLES : EXAMPLES;
    const examples = values.slice(0, most).map((value) => shorten(value, 50).replace(/\s+/g, ' ') || '""');
    const { type = '', required = false } = stated.get(key) ?? {};
    const traits = [mask(type), required && 'required', values.length === 0 && seen.length > 0 && 'not in the samples']
      .filter(Boolean)
      .join(', ');
    const shown = examples.length > 0 ? ` e.g. ${examples.join(', ')}${values.length > most ? ', …' : ''}` : '';
    return `${shorten(key, 100)}${traits && ` (${traits})`}${shown}`;
  });
}

function shapeLines(samples: readonly MaskedExchange[]): string[] {
  const answers = samples.flatMap(({ response }) => (response?.mediaType.includes('json') ? [response] : []));
  return [...Map.groupBy(answers, ({ status }) => status)].flatMap(([status, responses]) =>
    Array.from(
      Map.groupBy(responses.slice(0, EXAMPLES).flatMap(bodyFields), ({ name }) => name),
      ([name, fields]) => `${status} ${shorten(name, 100)} ${[...new Set(fields.map(({ type }) => type))].join('|')}`,
    ),
  );
}

function tally(rows: readonly ExchangeSummary[], labelOf: (row: ExchangeSummary) => string): string {
  const groups = Array.from(
    Map.groupBy(rows, labelOf),
    ([label, members]) => `${label} ×${members.length} #${members[0]?.id}`,
  );
  return shortenTo(groups.join(', '), 120);
}

/** `rows` are the route's newest exchanges, and `samples` a few of those in full. */
export function describeRouteInFull(
  route: Route,
  rows: readonly ExchangeSummary[],
  samples: readonly MaskedExchange[],
  mask: Mask,
  tokens: number,
): string {
  const { ids, tests, declared } = route;
  const summaries = declared.map(({ summary }) => mask(summary)).filter(Boolean);
  const visits = [
    `${counted(ids.length, 'exchange')}, ${tests === 0 ? 'not tested' : `${tests} sent as tests`}${rows.length < ids.length ? `. Of the newest ${rows.length}:` : ''}`,
    `Answers: ${tally(rows, (row) => `${statusWord(row)} ${row.mediaType}`.trim())}`,
    `Sent by: ${tally(rows, ({ source, identity }) => (identity ? `${source} as ${identity}` : source))}`,
  ];
  const opening = [
    shortenTo(keyOf(route), 200),
    ...(declared.length > 0 ? [shortenTo(['Declared', ...summaries].join(': '), 100)] : []),
    ...(ids.length > 0 ? visits : ['Not visited yet.']),
  ];

  const seen = [...rows.flatMap((row) => pathFields(route, row)), ...samples.flatMap(requestFields)];
  const sections = [
    {
      title: 'Parameters',
      lines: parameterLines(
        seen,
        declared.flatMap(({ parameters }) => parameters),
        mask,
      ),
    },
    { title: 'Response shape', lines: shapeLines(samples) },
  ].filter(({ lines }) => lines.length > 0);
  const left = tokens - countTokens(opening.join('\n')) - 50;
  const fitting = shareLines(
    sections.map(({ lines }) => lines),
    left,
  );
  const told = sections.flatMap(({ title, lines }, index) => {
    const shown = fitting[index] ?? [];
    return [
      `${title}:`,
      ...shown,
      ...(shown.length < lines.length ? [`[${lines.length - shown.length} more. Raise max_tokens.]`] : []),
    ];
  });
  return [...opening, ...told].join('\n');
}
