/** Type names. Whether text is a type is often a guess, so each of these finds nothing rather than throw. */
import type { Cursor } from './cursor';
import type { Syntax, TypeKeyword, TypeSyntax } from './tree';

// prettier-ignore
const TYPE_KEYWORDS: readonly TypeKeyword[] = [
  'bool', 'char', 'sbyte', 'byte', 'short', 'ushort', 'int', 'uint', 'long', 'ulong', 'nint', 'nuint',
  'float', 'double', 'decimal', 'string', 'object', 'void',
];

/** What can start an operand, and so shows that a `?` or `*` before it is an operator and no part of a type. */
const OPERAND_START = /(?!(?:is|as|and|or)\b)[\p{L}\p{N}_@$"'(~+-]|!(?!=)|\.\d/uy;

export function takeTypeKeyword(cursor: Cursor): TypeSyntax | undefined {
  const keyword = cursor.take(...TYPE_KEYWORDS);
  return keyword && { kind: 'keyword', keyword, text: keyword };
}

/** `global::` or an alias, as the thing whose member the next name is. */
export function takeQualifier(cursor: Cursor): Syntax | undefined {
  return cursor.speculate(() => {
    const alias = cursor.takeIdentifier();
    if (!alias || !cursor.take('::')) return undefined;
    return { kind: 'global' as const, alias: alias === 'global' ? undefined : alias, text: `${alias}::` };
  });
}

export function takeType(cursor: Cursor): TypeSyntax | undefined {
  return cursor.speculate(() =>
    cursor.nested(() => {
      const { start } = cursor;
      const type = takeTypeKeyword(cursor) ?? (cursor.take('(') ? takeTuple(cursor, start) : takeName(cursor, start));
      return type && withSuffixes(cursor, type, start);
    }),
  );
}

export function expectType(cursor: Cursor): TypeSyntax {
  const type = takeType(cursor);
  if (!type) throw cursor.expected('a type');
  return type;
}

export function takeTypeArguments(cursor: Cursor): TypeSyntax[] | undefined {
  return cursor.speculate(() => {
    if (!cursor.take('<')) return undefined;
    const types = takeList(cursor, () => takeType(cursor));
    return cursor.takeMatch(/>/y) ? types : undefined;
  });
}

function takeList<T>(cursor: Cursor, takeItem: () => T | undefined): T[] | undefined {
  const items: T[] = [];
  do {
    const item = takeItem();
    if (!item) return undefined;
    items.push(item);
  } while (cursor.take(','));
  return items;
}

function takeName(cursor: Cursor, start: number): TypeSyntax | undefined {
  for (let target = takeQualifier(cursor); ; cursor.deepen()) {
    const name = cursor.takeIdentifier();
    if (name === undefined) return undefined;
    const parts = { name, typeArguments: takeTypeArguments(cursor) ?? [], text: cursor.textFrom(start) };
    const type: TypeSyntax = target ? { kind: 'member', target, ...parts } : { kind: 'name', ...parts };
    if (!cursor.take('.')) return type;
    target = type;
  }
}

function takeTuple(cursor: Cursor, start: number): TypeSyntax | undefined {
  const elements = takeList(cursor, () => {
    const type = takeType(cursor);
    return type && { type, name: cursor.takeIdentifier() };
  });
  if (!elements || elements.length < 2 || !cursor.take(')')) return undefined;
  return { kind: 'tupleType', elements, text: cursor.textFrom(start) };
}

function withSuffixes(cursor: Cursor, type: TypeSyntax, start: number): TypeSyntax {
  for (let element = type; ; cursor.deepen()) {
    const mark = cursor.speculate(() => {
      const token = cursor.take('?', '*');
      return cursor.sees(OPERAND_START) ? undefined : token;
    });
    if (mark) {
      element = { kind: mark === '?' ? 'nullableType' : 'pointerType', element, text: cursor.textFrom(start) };
      continue;
    }
    const ranks = cursor.takeMatch(/(?:\[[\s,]*\]\s*)+/y)?.match(/\[[^\]]*/g);
    if (!ranks) return element;
    // `int[][,]` is a vector of matrices: the first rank is the outermost.
    for (const rank of ranks.reverse()) {
      cursor.deepen();
      element = { kind: 'arrayType', element, rank: rank.split(',').length, text: cursor.textFrom(start) };
    }
  }
}
