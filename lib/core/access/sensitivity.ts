import type { HttpRequest } from '../exchange.ts';
import { fieldsOf } from '../identities/places.ts';
import { decodePercent } from '../secrets/escapes.ts';
import { snakeCase } from '../secrets/names.ts';
import { splitUrl } from '../site-map/template.ts';
import type { Fact } from './reading.ts';

const wordList = (list: string): RegExp => new RegExp(`(?:^|_)(?:${list.split(' ').join('|')})(?:e?s)?(?=_|$)`);

/** Things that belong to one user, in nearly any app. */
const PERSONAL_THING = wordList(
  'order invoice receipt bill billing payment payout transaction transfer statement account wallet balance card cart ' +
    'basket address message inbox mail conversation dm note draft ticket booking reservation appointment prescription ' +
    'patient medical lab payslip payroll salary salarie tax claim contract loan grade transcript subscription shipment ' +
    'setting key secret credential private export backup expense timesheet todo',
);
/** Things that are there for others to read. */
const PUBLISHED_THING = wordList(
  'public shared share post article blog news announcement forum thread topic comment review product catalog ' +
    'catalogue wiki help faq about contact team directory explore search feed leaderboard store location event ' +
    'handbook template example sample release issue discussion question like follow star vote reply watch fork',
);
/** Things that are private once they name an owner. */
const FILED_THING = wordList('document file attachment upload download record report result');
/** `/docs/17` is one document, and any other `/docs` is a manual. */
const ONE_DOC = /\/docs?\/(?:\d+|[\da-f-]{16,})(?:\/|$)/i;
const MANUAL = wordList('docs');
/** `/staff` alone is as likely to be a page about them. */
const ADMIN_AREA =
  /(?:^|_)(?:(?:admin|administration|administrator|backoffice)(?:_|$)|(?:manage|staff|internal|audit)_)/;

const KINDS: Record<string, { label?: RegExp; value: RegExp }> = {
  'e-mail address': { value: /[\w.+-]@[a-z\d-]{1,63}\.[a-z]/i },
  'phone number': { label: wordList('phone mobile tel telephone'), value: /\d{3}/ },
  'postal address': { label: /(?<!mail_|ip_|mac_)(?:address|street|ships?_to|post_?code|zip)(?:_|$)/, value: /\d/ },
  'date of birth': { label: /birth|(?:^|_)dob$/, value: /\d/ },
  'government id': { label: wordList('ssn social_security passport national_id tax_id nino'), value: /\d{3}/ },
  'payment detail': { label: /iban|card|last_?four|account_number|routing|sort_code/, value: /\d{4}/ },
  'pay or balance': { label: wordList('salary wage net_pay gross balance income'), value: /\d/ },
  'health detail': { label: /diagnos|prescri|medicat|allerg/, value: /\w/ },
  secret: { label: /(?:password|password_hash|secret|(?:api|access|private)_?(?:key|token))$/, value: /^\S{8,}$/ },
};

/** The kinds of personal data in one fact. A text such as `Phone: 555 0100` is its own label. */
export function personalKinds({ label, text }: Fact): string[] {
  const [, inline = '', rest = text] = /^([\p{L} ]{2,30}):\s*(.+)/su.exec(text) ?? [];
  const name = snakeCase(inline || label);
  return Object.entries(KINDS)
    .filter(([, kind]) => (kind.label?.test(name) ?? true) && kind.value.test(rest))
    .map(([kind]) => kind);
}

const SAYS_SHARED =
  /^(?:(?:public|shared|published)=true|private=false|(?:visibility|access|audience|scope)=(?:public|shared|team|org\w*|internal|all|everyone|members|unlisted))$/;
const SAYS_PRIVATE =
  /^(?:(?:private|confidential)=true|(?:public|shared)=false|(?:visibility|privacy|access|audience|classification)=(?:private|confidential))$/;

/** What a response says of its own audience, as in `"visibility": "private"`. */
export function declaredAudience(facts: Iterable<Fact>): 'private' | 'shared' | undefined {
  const said = Array.from(facts, ({ label, text }) =>
    text.length > 20 ? '' : `${snakeCase(label).replace(/^is_/, '')}=${text.toLowerCase()}`,
  );
  if (said.some((pair) => SAYS_SHARED.test(pair))) return 'shared';
  return said.some((pair) => SAYS_PRIVATE.test(pair)) ? 'private' : undefined;
}

/** What the words of a request suggest that it asks for. */
export function subjectOf(
  request: HttpRequest,
): Record<'personal' | 'filed' | 'published' | 'administrative', boolean> {
  const chosen = fieldsOf(request).flatMap(({ name, value }) => {
    if (name === 'query') return /\{\s*(\w+)/.exec(value)?.[1] ?? [];
    if (/^(?:do|action|page|view|module|route|operationName)$/.test(name)) return value;
    return /.id$/i.test(name) ? name : [];
  });
  const path = decodePercent(splitUrl(request.url).path);
  const words = snakeCase([path, ...chosen].join(' '));
  const isOneDoc = ONE_DOC.test(path);
  return {
    personal: PERSONAL_THING.test(words),
    filed: isOneDoc || FILED_THING.test(words),
    published: PUBLISHED_THING.test(words) || (MANUAL.test(words) && !isOneDoc),
    administrative: ADMIN_AREA.test(words),
  };
}
