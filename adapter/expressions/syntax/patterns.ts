import { needsCompiler } from '../../errors/expressions';
import type { Cursor } from './cursor';
import type { Pattern, Syntax, TypeSyntax } from './tree';
import { takeType } from './types';

/** What follows a name that is only the start of a longer constant, as in `Limit + 1` or `nameof(x)`. */
const MORE_OF_A_CONSTANT = /[-+*/%.(]|<<|>>/y;

/** Parses the pattern after `is`. `constant` parses an expression that binds tighter than a comparison. */
export class PatternParser {
  constructor(
    private readonly cursor: Cursor,
    private readonly constant: () => Syntax,
  ) {}

  pattern(): Pattern {
    return this.cursor.nested(() => this.joinedBy('or', () => this.joinedBy('and', () => this.primary())));
  }

  private joinedBy(kind: 'and' | 'or', operand: () => Pattern): Pattern {
    return this.cursor.chain(() => {
      let left = operand();
      for (; this.cursor.take(kind); this.cursor.deepen()) left = { kind, left, right: operand() };
      return left;
    });
  }

  private primary(): Pattern {
    const { cursor } = this;
    if (cursor.take('not')) return { kind: 'not', pattern: cursor.nested(() => this.primary()) };
    if (cursor.take('var')) return { kind: 'var', variable: cursor.expectIdentifier() };
    if (cursor.take('_')) return { kind: 'var' };
    const operator = cursor.take('<', '<=', '>', '>=');
    if (operator) return { kind: 'relational', operator, value: this.constant() };
    if (cursor.peek() === '[') throw needsCompiler('a list pattern');
    if (cursor.peek() === '{') return this.object(undefined);
    if (cursor.peek() === '(') return this.parenthesized();
    const type = cursor.speculate(() => {
      const candidate = takeType(cursor);
      if (cursor.peek() === '(' && candidate?.text !== 'nameof') throw needsCompiler('a positional pattern');
      return cursor.sees(MORE_OF_A_CONSTANT) ? undefined : candidate;
    });
    if (type && (cursor.peek() === '{' || this.seesVariable())) return this.object(type);
    return { kind: 'constantOrType', value: type ?? this.constant() };
  }

  private parenthesized(): Pattern {
    const { cursor } = this;
    const { position } = cursor;
    cursor.expect('(');
    const pattern = this.pattern();
    if (cursor.peek() === ',') throw needsCompiler('a positional pattern');
    cursor.expect(')');
    const isCast = cursor.sees(MORE_OF_A_CONSTANT) || cursor.sees(/[\d'"]/y) || this.seesVariable();
    if (pattern.kind !== 'constantOrType' || !isCast) return pattern;
    cursor.position = position;
    return { kind: 'constantOrType', value: this.constant() };
  }

  private object(type: TypeSyntax | undefined): Pattern {
    const { cursor } = this;
    const properties = [];
    if (cursor.take('{')) {
      while (cursor.peek() !== '}') {
        properties.push(this.property());
        if (!cursor.take(',')) break;
      }
      cursor.expect('}');
    }
    return { kind: 'object', type, properties, variable: this.seesVariable() ? cursor.takeIdentifier() : undefined };
  }

  /** `A.B: p` is short for `A: { B: p }`. */
  private property(): { name: string; pattern: Pattern } {
    const { cursor } = this;
    const name = cursor.expectIdentifier();
    if (cursor.take('.'))
      return { name, pattern: { kind: 'object', properties: [cursor.nested(() => this.property())] } };
    cursor.expect(':');
    return { name, pattern: this.pattern() };
  }

  private seesVariable(): boolean {
    return this.cursor.seesIdentifier && !['and', 'or'].includes(this.cursor.peek() ?? '');
  }
}
