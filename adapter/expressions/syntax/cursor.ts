import { nestedTooDeeply, syntaxError } from '../../errors/expressions';
import type { Failure } from '../../errors/failure';

/** Levels of brackets. */
export const MAX_DEPTH = 200;
/** The whole expression is a level too, and so is a type name in the innermost brackets. */
const MAX_NESTING = MAX_DEPTH + 2;
/** Operators on the way from the whole expression to any one operand. */
const MAX_CHAIN = 8192;
const TRIVIA = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*/y;
const UNICODE_ESCAPE = String.raw`\\u[\da-fA-F]{4}|\\U000[\da-fA-F]{5}`;
const WORD = new RegExp(
  String.raw`[@$]?(?:[\p{L}\p{Nl}_]|${UNICODE_ESCAPE})(?:[\p{L}\p{Nl}\p{Nd}\p{Pc}\p{Mn}\p{Mc}\p{Cf}]|${UNICODE_ESCAPE})*`,
  'uy',
);
const PUNCTUATOR = />>>=?|>>=?|<<=?|\?\?=?|=>|->|::|\.\.|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=?|\.(?!\d)|[?:,;~()[\]{}]/y;

const KEYWORDS = new Set(
  `abstract as base bool break byte case catch char checked class const continue decimal default delegate do double else
  enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock
  long namespace new null object operator out override params private protected public readonly ref return sbyte sealed
  short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort
  using virtual void volatile while`.split(/\s+/),
);

/**
 * A position in an expression's text, which finds tokens as the parser asks for them. C# has no one way to split text
 * into tokens: `>>` may close two lists of type arguments, and a string may hold expressions.
 */
export class Cursor {
  position = 0;
  private depth = 0;
  private links = 0;

  constructor(readonly text: string) {}

  /** Where the next token starts. */
  get start(): number {
    return this.position + (this.matchAt(TRIVIA, this.position)?.length ?? 0);
  }

  get atEnd(): boolean {
    return this.start === this.text.length;
  }

  /** The next word or punctuator as it is written. A literal is neither. */
  peek(): string | undefined {
    const { start } = this;
    return this.matchAt(WORD, start) ?? this.matchAt(PUNCTUATOR, start);
  }

  /** Takes the next token if it is one of these. */
  take<Token extends string>(...tokens: readonly Token[]): Token | undefined {
    const next = this.peek();
    const token = tokens.find((candidate) => candidate === next);
    if (token) this.position = this.start + token.length;
    return token;
  }

  expect(token: string): void {
    if (!this.take(token)) throw this.expected(`'${token}'`);
  }

  /** Takes what a sticky pattern matches at the start of the next token. */
  takeMatch(pattern: RegExp): string | undefined {
    const { start } = this;
    const match = this.matchAt(pattern, start);
    if (match !== undefined) this.position = start + match.length;
    return match;
  }

  /** Takes what a sticky pattern matches right here, inside a literal, where spaces count. */
  takeVerbatim(pattern: RegExp): string | undefined {
    const match = this.matchAt(pattern, this.position);
    this.position += match?.length ?? 0;
    return match;
  }

  sees(pattern: RegExp): boolean {
    return this.matchAt(pattern, this.start) !== undefined;
  }

  get seesIdentifier(): boolean {
    const word = this.matchAt(WORD, this.start);
    return word !== undefined && !KEYWORDS.has(word);
  }

  takeIdentifier(): string | undefined {
    if (!this.seesIdentifier) return undefined;
    return this.takeMatch(WORD)
      ?.replace(/^@/, '')
      .replace(new RegExp(UNICODE_ESCAPE, 'g'), (escape) => String.fromCodePoint(parseInt(escape.slice(2), 16)))
      .replace(/\p{Cf}/gu, '');
  }

  expectIdentifier(): string {
    const name = this.takeIdentifier();
    if (name === undefined) throw this.expected('a name');
    return name;
  }

  /** Runs `parse`, and goes back to here if it finds nothing. */
  speculate<T>(parse: () => T | undefined): T | undefined {
    const { position } = this;
    const result = parse();
    if (result === undefined) this.position = position;
    return result;
  }

  /** Runs `parse` one level deeper, and refuses a depth that would exhaust the stack. */
  nested<T>(parse: () => T): T {
    if (++this.depth > MAX_NESTING) throw nestedTooDeeply();
    const result = this.chain(parse);
    this.depth--;
    return result;
  }

  chain<T>(parse: () => T): T {
    const { links } = this;
    const result = parse();
    this.links = links;
    return result;
  }

  /** Counts a link until the enclosing `chain` ends: `a + b + c` is parsed in a loop, but binding meets a deep tree. */
  deepen(): void {
    if (++this.links > MAX_CHAIN) throw nestedTooDeeply();
  }

  textFrom(start: number): string {
    return this.text.slice(start, this.position);
  }

  expected(what: string): Failure {
    if (this.atEnd) return syntaxError(`expected ${what} at the end`);
    const found = this.peek() ?? String.fromCodePoint(this.text.codePointAt(this.start) ?? 0);
    return syntaxError(`expected ${what} at column ${this.start + 1}, but found '${found}'`);
  }

  private matchAt(pattern: RegExp, position: number): string | undefined {
    pattern.lastIndex = position;
    return pattern.exec(this.text)?.[0];
  }
}
