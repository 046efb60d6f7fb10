import { needsCompiler, syntaxError } from '../../errors/expressions';
import { SIMPLE_ESCAPES } from '../../values/text/literals';
import type { Cursor } from './cursor';
import type { Hole, Syntax } from './tree';

const OPENING = /\$*"{3,}|(?:\$@?|@\$?)?"/y;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|x[\da-fA-F]{1,4}|.)/y;

export const TEXT_LITERAL = /'|[$@]*"/y;

/** A character or a string of any form. `expression` parses what stands in a hole of an interpolated one. */
export function parseTextLiteral(cursor: Cursor, expression: () => Syntax): Syntax {
  const { start } = cursor;
  if (cursor.takeMatch(/'/y)) {
    const character = takeEscape(cursor) ?? cursor.takeVerbatim(/[^'\r\n]/y);
    if (character?.length !== 1 || !cursor.takeVerbatim(/'/y)) {
      throw syntaxError('single quotes hold exactly one character; a string takes double quotes');
    }
    return {
      kind: 'literal',
      value: { kind: 'char', value: BigInt(character.charCodeAt(0)) },
      text: cursor.textFrom(start),
    };
  }
  const opening = cursor.takeMatch(OPENING);
  if (opening === undefined) throw cursor.expected('a string');
  const parts = opening.endsWith('"""') ? [parseRaw(cursor, opening)] : parseQuoted(cursor, opening, expression);
  if (cursor.takeVerbatim(/u8/iy)) throw needsCompiler('a UTF-8 literal');
  const text = cursor.textFrom(start);
  if (parts.every((part) => typeof part === 'string')) return { kind: 'literal', value: parts.join(''), text };
  return { kind: 'interpolation', parts, text };
}

function takeEscape(cursor: Cursor): string | undefined {
  const escape = cursor.takeVerbatim(ESCAPE);
  if (escape === undefined) return undefined;
  if (escape.length > 2) return String.fromCodePoint(parseInt(escape.slice(2), 16));
  const character = escape === '\\e' ? '\x1b' : SIMPLE_ESCAPES.get(escape.slice(1));
  if (character === undefined) throw syntaxError(`${escape} is not an escape sequence`);
  return character;
}

function parseQuoted(cursor: Cursor, opening: string, expression: () => Syntax): (string | Hole)[] {
  const takeCharacter = () =>
    opening.includes('@')
      ? cursor.takeVerbatim(/""|[^"]/y)?.charAt(0)
      : (takeEscape(cursor) ?? cursor.takeVerbatim(/[^"\r\n]/y));
  const parts: (string | Hole)[] = [];
  for (;;) {
    const brace = opening.includes('$') ? cursor.takeVerbatim(/\{\{?|\}\}?/y) : undefined;
    if (brace === '}') throw syntaxError("a '}' in an interpolated string must be doubled");
    const part = brace === '{' ? parseHole(cursor, expression, takeCharacter) : (brace?.charAt(0) ?? takeCharacter());
    if (part === undefined) break;
    const last = parts.at(-1);
    if (typeof part === 'string' && typeof last === 'string') parts[parts.length - 1] = last + part;
    else parts.push(part);
  }
  if (!cursor.takeVerbatim(/"/y)) throw syntaxError('a string has no closing quote');
  return parts;
}

function parseHole(cursor: Cursor, expression: () => Syntax, takeCharacter: () => string | undefined): Hole {
  const hole: Hole = { value: expression() };
  if (cursor.take(',')) hole.alignment = expression();
  if (!cursor.takeMatch(/:/y)) {
    cursor.expect('}');
    return hole;
  }
  hole.format = '';
  while (!cursor.takeVerbatim(/\}/y)) {
    const character = takeCharacter();
    if (character === undefined) throw cursor.expected("'}'");
    hole.format += character;
  }
  return hole;
}

function parseRaw(cursor: Cursor, quotes: string): string {
  if (quotes.startsWith('$')) throw needsCompiler('an interpolated raw string');
  const body = cursor.takeVerbatim(new RegExp(`[^]*?${quotes}`, 'y'))?.slice(0, -quotes.length);
  if (body === undefined) throw syntaxError('a raw string has no closing quotes');
  if (!body.includes('\n')) return body;
  const [, content, indent] = /^[ \t]*\r?\n([^]*?)\r?\n([ \t]*)$/.exec(body) ?? [];
  if (content === undefined || indent === undefined) {
    throw syntaxError('the quotes of a raw string of several lines must stand on lines of their own');
  }
  return content.replace(/^.+$/gm, (line) => {
    if (line.startsWith(indent) || line.trim() === '') return line.slice(indent.length);
    throw syntaxError('a line of a raw string is indented less than its closing quotes');
  });
}
