/** Strings and characters as C# literals. */

/** The characters that have an escape of their own, by the letter after the backslash. */
export const SIMPLE_ESCAPES: ReadonlyMap<string, string> = new Map([
  ['0', '\0'],
  ['a', '\x07'],
  ['b', '\b'],
  ['f', '\f'],
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
  ['v', '\v'],
  ['\\', '\\'],
  ['"', '"'],
  ["'", "'"],
]);

const ESCAPE_LETTERS = new Map([...SIMPLE_ESCAPES].map(([letter, character]) => [character, letter]));

// Controls, lone surrogates, line separators, non-characters, and marks that are invisible or reorder the text around
// them. The joiners stay, since emoji and several scripts are spelt with them.
const UNPRINTABLE = String.raw`\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u00ad\u200b\u2060\ufeff\ufffe\uffff`;
const ESCAPED_IN_STRING = new RegExp(String.raw`["\\${UNPRINTABLE}]`, 'gu');
const ESCAPED_IN_CHAR = new RegExp(String.raw`['\\${UNPRINTABLE}]`, 'gu');
const ESCAPED_IN_PROSE = new RegExp(String.raw`(?![\t\r\n])[${UNPRINTABLE}]`, 'gu');

/** For text that is shown without quotes. It keeps its lines and tabs. */
export function printable(text: string): string {
  return text.replace(ESCAPED_IN_PROSE, escapeOf);
}

export function quoteString(text: string): string {
  return `"${text.replace(ESCAPED_IN_STRING, escapeOf)}"`;
}

export function quoteChar(code: number): string {
  return `'${String.fromCharCode(code).replace(ESCAPED_IN_CHAR, escapeOf)}'`;
}

function escapeOf(character: string): string {
  return `\\${ESCAPE_LETTERS.get(character) ?? `u${character.charCodeAt(0).toString(16).padStart(4, '0')}`}`;
}
