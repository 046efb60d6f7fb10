import { unknownSpecifier } from '../../errors/expressions';
import { Failure } from '../../errors/failure';
import { Cursor } from './cursor';
import { Parser } from './parser';
import type { Syntax } from './tree';

const SPECIFIERS = ['d', 'h', 'nq', 'raw', 'hidden', 'results', 'ac'] as const;

export type FormatSpecifier = (typeof SPECIFIERS)[number];

/** A parsed expression. It belongs to no frame, so a condition is parsed once and read at every hit. */
export interface Expression {
  readonly syntax: Syntax;
  readonly format: readonly FormatSpecifier[];
}

/** What the user has typed, whether or not the evaluator can make sense of it. */
export interface Typed {
  /** Without the format specifiers. */
  readonly text: string;
  readonly format: readonly FormatSpecifier[];
  readonly syntax: Syntax | Failure;
}

const TRAILING_SPECIFIERS = new RegExp(`(\\s*,\\s*(${SPECIFIERS.join('|')}))+\\s*$`);
/** The pattern is tried at each position, so it is given only the end of a text. */
const SPECIFIERS_ROOM = 200;

export function parseTyped(typed: string): Typed {
  try {
    const { syntax, format } = parseExpression(typed);
    return { text: syntax.text, format, syntax };
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    const [specifiers = ''] = TRAILING_SPECIFIERS.exec(typed.slice(-SPECIFIERS_ROOM)) ?? [];
    const format = (specifiers.match(/\w+/g) ?? []) as FormatSpecifier[];
    return { text: typed.slice(0, typed.length - specifiers.length), format, syntax: failure };
  }
}

export function parseExpression(text: string): Expression {
  const cursor = new Cursor(text);
  const syntax = new Parser(cursor).expression();
  const format: FormatSpecifier[] = [];
  while (cursor.take(',')) {
    const word = cursor.takeIdentifier();
    if (word === undefined) throw cursor.expected('a format specifier');
    const specifier = SPECIFIERS.find((known) => known === word);
    if (!specifier) throw unknownSpecifier(word, SPECIFIERS);
    format.push(specifier);
  }
  cursor.take(';');
  if (!cursor.atEnd) throw cursor.expected('an operator');
  return { syntax, format };
}
