/** One piece of text in a response. */
export interface Fact {
  text: string;
  /** Its JSON key, its field's name, or the words that introduce it. */
  label: string;
  /** Its JSON path or its chain of elements, without positions. */
  place: string;
  /** A `frame` is navigation, a greeting, a button or an envelope: it says nothing of what was asked for. */
  role: 'data' | 'frame';
}

export interface Reading {
  facts: Fact[];
  /** As they are written. */
  links: string[];
  /** A page's title and main headings, or what a JSON answer gives as its message. */
  headings?: string[];
  asksPassword?: boolean;
  /** It declares itself an error, whatever its status. */
  isError?: boolean;
  /** It sends the browser elsewhere at once. */
  forwardsTo?: string;
}

export const MOST_FACTS = 20_000;
