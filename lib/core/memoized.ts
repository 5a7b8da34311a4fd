const MOST_REMEMBERED = 5000;
const LONGEST_REMEMBERED = 256;

/** A copy to keep. V8's substrings point into their parent, so keeping one would keep a whole body alive. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** For a pure function of the short texts that traffic repeats, such as names, origins and media types. */
export function memoized<Result>(read: (text: string) => Result): (text: string) => Result {
  const remembered = new Map<string, { result: Result }>();
  return (text) => {
    if (text.length > LONGEST_REMEMBERED) return read(text);
    const known = remembered.get(text);
    if (known) return known.result;
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    const key = detached(text);
    const result = read(key);
    remembered.set(key, { result });
    return result;
  };
}
