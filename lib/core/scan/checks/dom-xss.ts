import type { Answer } from '../answer.ts';
import type { CheckText, Flaw, Probe, Proof, Visit } from '../probe.ts';
import { firstOf, twice } from '../repeat.ts';
import { markerCode, withImage, withScript } from '../script/breakouts.ts';
import { type MessageFields, messageWith } from '../script/messages.ts';
import { proofOfScript } from '../script/run-marker.ts';
import type { Sources } from '../script/sources.ts';
import type { ActiveCheckId } from '../stored.ts';
import type { Target } from '../target.ts';
import { uncheckedRedirect } from './unchecked-redirect.ts';

export const domXss: CheckText = {
  id: 'dom-xss',
  title: 'DOM-based cross-site scripting',
  severity: 'high',
  cwe: 79,
  impact:
    'Loads recorded pages in the fenced tab, with a marker in the address or a message. Only their reads are sent.',
  description:
    "The page's own script turns this input into markup or code. An attacker who gets a user to follow a link runs script as that user on this site.",
  remedy:
    'Write input with textContent, never with innerHTML, document.write or eval. Check the scheme of a URL and the origin of a message.',
};

const MOST_PARAMETERS = 8;

/** It is code behind a label, a javascript: URL and markup, all at once. */
const forAnySink = (code: string): string =>
  `javascript:${code}//'"></textarea></select>${withScript(code)}${withImage(code)}`;
const forStringInCode = (code: string): string => `'-${code}-'"-${code}-"`;
const forScriptAddress = (code: string): string => `data:,${code}//`;

function writersFor({ evaluates, loadsScript }: Sources): (typeof forAnySink)[] {
  return [forAnySink, ...(evaluates ? [forStringInCode] : []), ...(loadsScript ? [forScriptAddress] : [])];
}

/** Somewhere that a link or another window can put a value. */
interface Opening {
  place: string;
  fill(value: string): Pick<Visit, 'url' | 'message'>;
}

/** Joined as text, since a page that decodes its address by hand may not undo all that an encoder does. */
function withParameter(address: string, name: string, value: string): string {
  const [path = '', query = ''] = address.split(/\?(.*)/s);
  const others = query.split('&').filter((pair) => pair !== '' && pair.split('=', 1)[0] !== name);
  return `${path}?${[...others, `${name}=${value}`].join('&')}`;
}

function namesFor(address: string, known: readonly string[]): string[] {
  const own = new URLSearchParams(address.split('?')[1]).keys();
  return [...new Set([...own, ...known])].slice(0, MOST_PARAMETERS);
}

function* inMessages(fields: MessageFields): Generator<Opening> {
  const place = 'a posted message';
  yield { place, fill: (value) => ({ message: value }) };
  if (fields.size === 0) return;
  yield { place, fill: (value) => ({ message: messageWith(fields, value) }) };
  yield { place, fill: (value) => ({ message: JSON.stringify(messageWith(fields, value)) }) };
}

function* openingsOf(url: string, { fragment, query, message, names }: Sources): Generator<Opening> {
  const [address = '', route = ''] = url.split(/#(.*)/s);
  const inFragment = (place: string, write: (value: string) => string): Opening => ({
    place,
    fill: (value) => ({ url: `${address}#${write(value)}` }),
  });
  if (/^!?\//.test(route)) {
    for (const name of namesFor(route, names))
      yield inFragment(`parameter ${name} of the fragment`, (value) => withParameter(route, name, value));
    const parent = route.replace(/\?.*/s, '').replace(/[^/]*$/, '');
    yield inFragment('the fragment', (value) => parent + encodeURIComponent(value));
    return;
  }
  if (fragment) {
    yield inFragment('the fragment', (value) => value);
    const keys = namesFor(route.includes('=') ? `?${route}` : '', query ? [] : names);
    for (const name of keys) yield inFragment(`parameter ${name} of the fragment`, (value) => `${name}=${value}`);
  }
  const parameters = query ? namesFor(address, names) : [];
  for (const name of parameters)
    yield { place: `parameter ${name}`, fill: (value) => ({ url: withParameter(address, name, value) }) };
  if (query && parameters.length === 0) yield { place: 'the query', fill: (value) => ({ url: `${address}?${value}` }) };
  if (message) yield* inMessages(message);
}

interface ScriptedPage {
  target: Target;
  /** As it was recorded. It is shown again under each address, so whatever runs was put there by its own script. */
  page: Answer;
  url: string;
  sources: Sources;
}

export async function* findInPage(
  probe: Probe,
  { target, page, url, sources }: ScriptedPage,
  checks: readonly ActiveCheckId[],
): AsyncGenerator<Flaw> {
  type Seen = Omit<Proof, 'proof' | 'control'>;
  const runs = async (opening: Opening, write: typeof forAnySink): Promise<Seen | undefined> => {
    const number = probe.markers.number(8);
    const value = write(markerCode(number));
    const filled = opening.fill(value);
    const ran = proofOfScript(await probe.visit(target, { page, number, ...filled }), number);
    const where = (filled.message ?? value) === value ? '' : ', in the fields of an object,';
    return ran && { ...ran, seen: `${ran.seen} The value${where} was ${value}`, highlights: [] };
  };
  const leaves = async (opening: Opening): Promise<Seen | undefined> => {
    const host = probe.markers.host();
    const { leftFor } = await probe.visit(target, { page, number: 0, ...opening.fill(`https://${host}/`) });
    const seen = "The page's script sent the browser to a made-up host that the value named.";
    return leftFor.includes(host) ? { seen, highlights: [] } : undefined;
  };

  const writers = checks.includes(domXss.id) ? writersFor(sources) : [];
  const flawed = new Set<string>();
  for (const opening of openingsOf(url, sources)) {
    if (flawed.has(opening.place)) continue;
    const about = { target, place: opening.place, proof: page, control: page };
    const script = await firstOf(writers, (write) => twice(() => runs(opening, write)));
    if (script) flawed.add(opening.place);
    if (script) yield { ...about, ...script, check: domXss };
    const mayLeave = sources.navigates && checks.includes(uncheckedRedirect.id);
    const redirect = mayLeave ? await twice(() => leaves(opening)) : undefined;
    if (redirect) yield { ...about, ...redirect, check: uncheckedRedirect };
  }
}
