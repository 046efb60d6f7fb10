import { unknownSpecifier } from '../../errors/expressions';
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
