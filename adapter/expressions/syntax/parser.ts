import { cannotIncrement, needsCompiler } from '../../errors/expressions';
import type { Cursor } from './cursor';
import { NUMBER, parseNumber } from './numbers';
import { PatternParser } from './patterns';
import { parseTextLiteral, TEXT_LITERAL } from './strings';
import type { Argument, BinaryOperator, Syntax, TypeSyntax } from './tree';
import { expectType, takeQualifier, takeType, takeTypeArguments, takeTypeKeyword } from './types';

type InfixOperator = BinaryOperator | '||' | '&&' | 'is' | 'as';

/** From the loosest to the tightest. */
const PRECEDENCE: readonly (readonly InfixOperator[])[] = [
  ['||'],
  ['&&'],
  ['|'],
  ['^'],
  ['&'],
  ['==', '!='],
  ['<', '<=', '>', '>=', 'is', 'as'],
  ['<<', '>>', '>>>'],
  ['+', '-'],
  ['*', '/', '%'],
];

const COMPOUND_OPERATORS = ['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>', '>>>', '??'] as const;

/** After one of these, `a<b>` has type arguments. Before anything else it is two comparisons. */
const AFTER_TYPE_ARGUMENTS = /$|[()\]}:;,?|^&[]|\.(?!\d)|[=!]=/y;

/** After one of these, `(a)` is a cast. Before anything else, as in `(a)-b`, it is an operand. */
const AFTER_CAST = /(?!(?:is|as|switch|with|and|or)\b)[\p{L}\p{N}_@$"'(~\\]|!(?![=.[)]|\s*$)|\.\d/uy;

const QUERY = /from\s+(?:\S+\s+){1,2}in\b/y;
const LAMBDA = /(?:(?:async|static)\s+)*(?:[\p{L}\p{N}_@]+|\([^()]*\))\s*=>/uy;
const AWAIT = /await\s+[\p{L}_@(]/uy;

/** The C# that only a compiler can do, by the token that gives it away where an operand starts or has ended. */
const DECLINED_OPERANDS = new Map([
  ['stackalloc', 'stackalloc'],
  ['delegate', 'an anonymous method'],
  ['throw', 'a throw expression'],
  ['[', 'a collection expression'],
  ['&', 'taking an address'],
  ['..', 'a range'],
  ...['ref', 'out', 'in'].map((word) => [word, `an argument passed with ${word}`] as const),
]);
const DECLINED_SUFFIXES = new Map([
  ['switch', 'a switch expression'],
  ['with', 'a with expression'],
  ['..', 'a range'],
]);

function decline(token: string | undefined, constructs: ReadonlyMap<string, string>): void {
  if (token === '++' || token === '--') throw cannotIncrement(token);
  const construct = constructs.get(token ?? '');
  if (construct) throw needsCompiler(construct);
}

/** Parses one expression, and leaves the cursor after it. */
export class Parser {
  constructor(private readonly cursor: Cursor) {}

  expression(): Syntax {
    return this.cursor.nested(() => {
      const { cursor } = this;
      // `a ? b : c ? d : e` is as flat as a sum, though it groups from the right.
      const branches: { condition: Syntax; whenTrue: Syntax; start: number }[] = [];
      for (; ; cursor.deepen()) {
        const { start } = cursor;
        const left = this.coalescing();
        if (!cursor.take('?')) {
          return branches.reduceRight<Syntax>(
            (whenFalse, { start: from, ...parts }) => ({
              kind: 'conditional',
              ...parts,
              whenFalse,
              text: cursor.textFrom(from),
            }),
            this.assignment(left, start),
          );
        }
        branches.push({ condition: left, whenTrue: this.expression(), start });
        cursor.expect(':');
      }
    });
  }

  /** `target` itself, unless an assignment operator follows it. */
  private assignment(target: Syntax, start: number): Syntax {
    const { cursor } = this;
    const operator = COMPOUND_OPERATORS.find((each) => cursor.peek() === `${each}=`);
    if (!cursor.take(`${operator ?? ''}=`)) return target;
    return { kind: 'assignment', target, operator, value: this.expression(), text: cursor.textFrom(start) };
  }

  private coalescing(): Syntax {
    const { cursor } = this;
    const lefts: { left: Syntax; start: number }[] = [];
    for (; ; cursor.deepen()) {
      const { start } = cursor;
      const operand = this.infix(0);
      if (!cursor.take('??')) {
        return lefts.reduceRight<Syntax>(
          (right, { left, start: from }) => ({ kind: 'coalesce', left, right, text: cursor.textFrom(from) }),
          operand,
        );
      }
      lefts.push({ left: operand, start });
    }
  }

  private infix(loosest: number): Syntax {
    return this.cursor.chain(() => {
      const { cursor } = this;
      const { start } = cursor;
      for (let left = this.prefix(); ; cursor.deepen()) {
        const operator = cursor.take(...PRECEDENCE.slice(loosest).flat());
        if (!operator) return left;
        left = this.rightOf(left, operator, start);
      }
    });
  }

  private rightOf(left: Syntax, operator: InfixOperator, start: number): Syntax {
    const { cursor } = this;
    const level = PRECEDENCE.findIndex((operators) => operators.includes(operator));
    const tighter = () => this.infix(level + 1);
    const text = () => cursor.textFrom(start);
    switch (operator) {
      case 'is':
        return { kind: 'is', operand: left, pattern: new PatternParser(cursor, tighter).pattern(), text: text() };
      case 'as':
        return { kind: 'as', operand: left, type: expectType(cursor), text: text() };
      case '&&':
      case '||':
        return { kind: 'logical', operator, left, right: tighter(), text: text() };
      default:
        return { kind: 'binary', operator, left, right: tighter(), text: text() };
    }
  }

  private prefix(): Syntax {
    const { cursor } = this;
    const { start } = cursor;
    this.declineOperand();
    const operator = cursor.take('+', '-', '!', '~', '*', '^');
    const type = operator ? undefined : this.takeCast();
    if (!operator && !type) return this.suffixes(this.primary(), start);
    const parts = { operand: cursor.nested(() => this.prefix()), text: cursor.textFrom(start) };
    if (type) return { kind: 'cast', type, ...parts };
    if (operator === '*') return { kind: 'dereference', ...parts };
    if (operator === '^' || !operator) return { kind: 'fromEnd', ...parts };
    return (
      (operator === '-' ? leastInteger(parts.operand, parts.text) : undefined) ?? { kind: 'prefix', operator, ...parts }
    );
  }

  private declineOperand(): void {
    const { cursor } = this;
    decline(cursor.peek(), DECLINED_OPERANDS);
    if (cursor.sees(LAMBDA)) throw needsCompiler('a lambda');
    if (cursor.sees(QUERY)) throw needsCompiler('a query');
    if (cursor.sees(AWAIT)) throw needsCompiler('await');
  }

  private takeCast(): TypeSyntax | undefined {
    const { cursor } = this;
    return cursor.speculate(() => {
      const type = cursor.take('(') && takeType(cursor);
      if (!type || !cursor.take(')')) return undefined;
      const couldBeValue = type.kind === 'name' || type.kind === 'member' || type.kind === 'tupleType';
      return !couldBeValue || cursor.sees(AFTER_CAST) ? type : undefined;
    });
  }

  private primary(): Syntax {
    const { cursor } = this;
    const { start } = cursor;
    const number = cursor.takeMatch(NUMBER);
    if (number) return { kind: 'literal', value: parseNumber(number), text: number };
    if (cursor.sees(TEXT_LITERAL)) return parseTextLiteral(cursor, () => this.expression());
    if (cursor.peek() === '(')
      return { kind: 'parenthesized', operand: this.inParentheses(), text: cursor.textFrom(start) };
    if (cursor.take('new')) return this.creation(start);
    const qualifier = takeQualifier(cursor);
    if (qualifier) return this.member(qualifier, start);
    const keyword = takeTypeKeyword(cursor) ?? this.takeKeywordExpression();
    if (keyword) return keyword;
    const name = cursor.takeIdentifier();
    if (name === undefined) throw cursor.expected('an expression');
    return { kind: 'name', name, typeArguments: this.typeArguments(), text: cursor.textFrom(start) };
  }

  private takeKeywordExpression(): Syntax | undefined {
    const { cursor } = this;
    const { start } = cursor;
    const word = cursor.sees(/nameof\s*\(/y)
      ? cursor.take('nameof')
      : cursor.take('true', 'false', 'null', 'this', 'base', 'checked', 'unchecked', 'default', 'sizeof', 'typeof');
    switch (word) {
      case undefined:
        return undefined;
      case 'true':
      case 'false':
        return { kind: 'literal', value: { kind: 'bool', value: word === 'true' }, text: word };
      case 'null':
        return { kind: 'literal', value: null, text: word };
      case 'this':
      case 'base':
        return { kind: word, text: word };
      case 'checked':
      case 'unchecked':
      case 'nameof':
        return { kind: word, operand: this.inParentheses(), text: cursor.textFrom(start) };
      default: {
        if (word === 'default' && cursor.peek() !== '(') return { kind: 'defaultLiteral', text: word };
        cursor.expect('(');
        const type = expectType(cursor);
        if (cursor.peek() === '<') throw needsCompiler('a generic type without its arguments');
        cursor.expect(')');
        return { kind: word, type, text: cursor.textFrom(start) };
      }
    }
  }

  private creation(start: number): Syntax {
    const { cursor } = this;
    const type = takeType(cursor);
    const args = type && cursor.take('(') ? this.arguments(')') : undefined;
    if (!type || !args || cursor.peek() === '{') throw needsCompiler('new in any form but new Type(arguments)');
    return { kind: 'new', type, arguments: args, text: cursor.textFrom(start) };
  }

  private inParentheses(): Syntax {
    this.cursor.expect('(');
    const operand = this.expression();
    if (this.cursor.take(',', ':')) throw needsCompiler('making a tuple');
    this.cursor.expect(')');
    return operand;
  }

  private suffixes(operand: Syntax, start: number): Syntax {
    const { cursor } = this;
    for (let target = operand; ; cursor.deepen()) {
      decline(cursor.peek(), DECLINED_SUFFIXES);
      if (cursor.takeMatch(/\?(?=\s*(?:\.(?!\d)|\[))/y)) {
        const access = cursor.nested(() => this.suffixes({ kind: 'receiver', text: target.text }, start));
        return { kind: 'conditionalAccess', target, access, text: cursor.textFrom(start) };
      }
      const token = cursor.take('.', '->', '(', '[', '!');
      if (!token) return target;
      if (token === '.') target = this.member(target, start);
      if (token === '->')
        target = this.member({ kind: 'dereference', operand: target, text: `*${target.text}` }, start);
      if (token === '(')
        target = { kind: 'call', target, arguments: this.arguments(')'), text: cursor.textFrom(start) };
      if (token === '[')
        target = { kind: 'index', target, arguments: this.arguments(']'), text: cursor.textFrom(start) };
    }
  }

  private member(target: Syntax, start: number): Syntax {
    const name = this.cursor.expectIdentifier();
    return { kind: 'member', target, name, typeArguments: this.typeArguments(), text: this.cursor.textFrom(start) };
  }

  private typeArguments(): TypeSyntax[] {
    const { cursor } = this;
    const types = cursor.speculate(() => {
      const candidates = takeTypeArguments(cursor);
      return cursor.sees(AFTER_TYPE_ARGUMENTS) ? candidates : undefined;
    });
    return types ?? [];
  }

  private arguments(closing: ')' | ']'): Argument[] {
    const { cursor } = this;
    const list: Argument[] = [];
    if (closing === ')' && cursor.take(closing)) return list;
    do {
      const name = cursor.speculate(() => {
        const candidate = cursor.takeIdentifier();
        return cursor.take(':') ? candidate : undefined;
      });
      list.push({ name, value: this.expression() });
    } while (cursor.take(','));
    cursor.expect(closing);
    return list;
  }
}

/** The least int and the least long have no positive counterpart, so C# reads their minus as part of the literal. */
function leastInteger(operand: Syntax, text: string): Syntax | undefined {
  const digits = operand.kind === 'literal' ? operand.text.replaceAll('_', '') : '';
  if (/^0*2147483648$/.test(digits)) return { kind: 'literal', value: { kind: 'int', value: -(2n ** 31n) }, text };
  if (!/^0*9223372036854775808l?$/i.test(digits)) return undefined;
  return { kind: 'literal', value: { kind: 'long', value: -(2n ** 63n) }, text };
}
