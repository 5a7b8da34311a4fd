/**
 * For loops over every character of the traffic. V8 has many kinds of string, and once a loop has met more than four,
 * `text.charCodeAt` is looked up afresh for each character, which takes three times as long.
 */
export const codeAt = (text: string, index: number): number => String.prototype.charCodeAt.call(text, index);
