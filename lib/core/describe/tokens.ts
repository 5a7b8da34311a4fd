/*
 * Estimates tokens with no vocabulary. Text is split as byte-pair tokenizers split it, and each piece is priced by how
 * unlike language it looks. The prices are fitted to the o200k vocabulary, and err on the high side.
 */
const PIECE =
  /([ !-/:-@[-`{-~]?)([A-Z]{0,12}[a-z]{1,16}|[A-Z]{1,12})|\d{1,3}| ?[!-/:-@[-`{-~]([!-/:-@[-`{-~]{0,7})\n?|[ \t\r\n]{1,12}(?= \S)|[ \t\r\n]{1,12}|[^]/uy;
/** Runs of letters that words seldom have, and where a token is likely to end. */
const UNWORDLY = /(?=[jqz].|.[jqz]|[^aeiouy]{3}|[aeiou]{3}|[hkvwxy][^aeiouy]|[^aeiouy][fvwx])/gi;
const UNUSUAL_MARK = /[^"':,;{}[\]()<>/=]/g;
const CAPITAL = /(?!^)[A-Z]/g;

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** The lead bytes under which each national character set keeps its everyday characters. */
const EVERYDAY_ROWS = [
  ['gbk', 0xb0, 0xd7],
  ['big5', 0xa4, 0xc5],
  ['euc-jp', 0xb0, 0xcf],
  ['euc-kr', 0xb0, 0xc8],
] as const;
let everyday: Set<string> | undefined;

function listEveryday(): Set<string> {
  const texts = EVERYDAY_ROWS.map(([charset, first, last]) => {
    const trails = Array.from({ length: 0xff - 0x40 }, (_, index) => 0x40 + index).filter(
      (byte) => byte > 0xa0 || (charset === 'big5' && byte < 0x7f),
    );
    const rows = Array.from({ length: last - first + 1 }, (_, row) => trails.flatMap((trail) => [first + row, trail]));
    return new TextDecoder(charset).decode(Uint8Array.from(rows.flat()));
  });
  return new Set(texts.join(''));
}

/** A language repeats its characters, and has tokens for them. Noise does neither, and costs nearly a token a byte. */
function characterCost(character: string, isRepeat: boolean): number {
  const code = character.codePointAt(0) ?? 0;
  if (code > 0xff_ff) return 2.4;
  if (code >= 0x3_70 && code <= 0xe_7f) return isRepeat ? 0.45 : 2;
  if (code < 0x30_00 || code > 0xd7_a3) return isRepeat || code < 0x3_70 ? 1.25 : 3;
  if (code > 0x30_ff && !(everyday ??= listEveryday()).has(character))
    return code < 0x4e_00 || code > 0x9f_ff ? 3 : 2.3;
  return isRepeat ? 0.78 : 1.6;
}

function pieceCost([piece, lead, word, marks]: RegExpExecArray, seen: Set<string>): number {
  if (word !== undefined) {
    const joined = lead === '' || lead === ' ' ? 0 : 0.4;
    return 1 + joined + count(word, UNWORDLY) + 0.15 * (count(word, CAPITAL) + Math.max(0, word.length - 8));
  }
  if (marks) return 1 + 0.12 * marks.length + 1.05 * count(marks, UNUSUAL_MARK);
  if (piece < '\x80') return 1.02;
  const isRepeat = seen.has(piece);
  seen.add(piece);
  return characterCost(piece, isRepeat);
}

/** How far into the text `tokens` reach, and how many of them that takes. */
export function spendTokens(text: string, tokens: number): { end: number; spent: number } {
  const seen = new Set<string>();
  let [end, spent] = [0, 0];
  PIECE.lastIndex = 0;
  for (let piece = PIECE.exec(text); piece; piece = PIECE.exec(text)) {
    const cost = pieceCost(piece, seen);
    if (spent + cost > tokens) break;
    spent += cost;
    end = PIECE.lastIndex;
  }
  return { end, spent: Math.ceil(spent) };
}
