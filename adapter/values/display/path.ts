import { isAnonymous, typeName } from '../../target/types/names';
import type { Type } from '../../target/types/type';

const keywords = new Set(
  `abstract as base bool break byte case catch char checked class const continue decimal default delegate do double else
  enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock long
  namespace new null object operator out override params private protected public readonly ref return sbyte sealed short
  sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using
  virtual void volatile while`.split(/\s+/),
);

const isIdentifier = (name: string): boolean => /^[\p{L}\p{Nl}_][\p{L}\p{N}\p{M}\p{Pc}\p{Cf}]*$/u.test(name);
const escaped = (name: string): string => (keywords.has(name) ? `@${name}` : name);

/** Whether C# source can name the type. */
export function isNameable(type: Type): boolean {
  if (type.kind === 'opaque') return false;
  if (type.kind !== 'named') return isNameable(type.kind === 'array' ? type.element : type.target);
  return !type.module.isEmitted && !isAnonymous(type) && !type.fullName.includes('<') && type.args.every(isNameable);
}

/** The C# expression that leads to a row. */
export class Path {
  /** `isPrimary` says that a dot or an index may follow with no parentheses. */
  constructor(
    readonly text: string,
    private readonly isPrimary = true,
    /** If it is a cast: what is cast. */
    private readonly uncast?: Path,
  ) {}

  static ofVariable(name: string): Path {
    return new Path(name === 'this' ? name : escaped(name));
  }

  static ofType(type: Type): Path | undefined {
    return isNameable(type) ? new Path(typeName(type)) : undefined;
  }

  /** Nothing for a name that the compiler made up. */
  member(name: string): Path | undefined {
    return isIdentifier(name) ? new Path(`${this.operand}.${escaped(name)}`) : undefined;
  }

  index(argumentList: string): Path {
    return new Path(`${this.operand}[${argumentList}]`);
  }

  call(method: string, argumentList = ''): Path {
    return new Path(`${this.operand}.${method}(${argumentList})`);
  }

  /** The expression for a new object of a type, made from this one. */
  wrappedIn(type: Type): Path | undefined {
    return isNameable(type) ? new Path(`new ${typeName(type)}(${this.text})`) : undefined;
  }

  /** With a format specifier. Nothing can follow that. */
  formatted(specifier: 'raw' | 'results'): Path {
    return new Path(`${(this.uncast ?? this).text}, ${specifier}`, false);
  }

  dereference(): Path {
    return new Path(`*${this.operand}`, false);
  }

  /** A type with no name in C# is left to be found from the object. */
  cast(type: Type): Path {
    const inner = this.uncast ?? this;
    return isNameable(type) ? new Path(`(${typeName(type)})${inner.operand}`, false, inner) : this;
  }

  private get operand(): string {
    return this.isPrimary ? this.text : `(${this.text})`;
  }
}
