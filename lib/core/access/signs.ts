import { namesIn } from '../identities/persona.ts';
import { snakeCase } from '../secrets/names.ts';
import { type Content, contentOf } from './content.ts';
import type { Fact } from './reading.ts';
import { pointsTo, type Reference, sameAddress, shapeOf } from './reference.ts';
import { refusalIn } from './refusal.ts';
import { declaredAudience, personalKinds } from './sensitivity.ts';
import type { Attempt, Party, Trial } from './trial.ts';

const HOLDER =
  /(?:^|_)(?:owner|user|customer|account|patient|client|employee|holder|recipient|member)(?:_?(?:id|name))?$|^uid$|^owned_by$/;
const SAYS_OWNER = /^(?:owner ?:|owned by|belongs to)/i;

/** The owner's content has reached someone else. */
export interface Access {
  leaked: Fact[];
  references: Reference[];
  kind: Content['kind'] | undefined;
}

/** Signs that the content is private, none of which is enough alone. */
export interface Signs {
  /** It names the owner, other than by repeating the URL. */
  owned: boolean;
  /** A field such as `owner_id` does, or a line such as `Owner: omar`. */
  held: boolean;
  /** The app leads the owner to it and not this party, or gives this party others of its kind. */
  withheld: boolean;
  personalData: string[];
  /** It is more than the wording of a template. */
  hasData: boolean;
  audience: ReturnType<typeof declaredAudience>;
}

export function identifies({ text, label, place }: Fact, { persona }: Party): boolean {
  const isId = persona.ids.includes(text) && [label, place].some((name) => HOLDER.test(snakeCase(name)));
  return isId || namesIn(text, persona.names);
}

export function signsOf({ sample, owner }: Trial, attempt: Attempt, { leaked, references, kind }: Access): Signs {
  const { url } = sample.request;
  const siblings = attempt.party.pages.filter(
    (page) => shapeOf(page.request.url) === shapeOf(url) && !sameAddress(page.request.url, url) && !refusalIn(page),
  );
  const wording = new Set(
    siblings.flatMap(({ response }) => (response ? Array.from(contentOf(response).facts.values(), textOf) : [])),
  );
  const particular = leaked.filter(({ text }) => !wording.has(text));
  const namedInUrl = references.some(({ isName }) => isName);
  const naming = namedInUrl ? [] : particular.filter((fact) => identifies(fact, owner));
  const personalData = [...new Set(particular.flatMap(personalKinds))];
  const notListed = attempt.listing !== undefined && !pointsTo(attempt.listing, url, references.at(-1));
  const echoless = ({ text }: Fact): string => references.reduce((rest, { value }) => rest.replace(value, ''), text);
  const facts = attempt.answer.response ? contentOf(attempt.answer.response).facts.values() : [];
  return {
    owned: naming.length > 0,
    held: naming.some(({ label, text }) => HOLDER.test(snakeCase(label)) || SAYS_OWNER.test(text)),
    withheld: notListed || siblings.length > 0,
    personalData,
    hasData:
      personalData.length + naming.length > 0 ||
      particular.some((fact) => kind !== 'markup' || siblings.length > 0 || /\d/.test(echoless(fact))),
    audience: declaredAudience(facts),
  };
}

const textOf = ({ text }: Fact): string => text;
