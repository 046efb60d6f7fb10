/**
 * Binding turns syntax into operands: each has its static type at once, and a value only when it is read. So the side
 * of `&&` or `?:` that is skipped is checked as the compiler would check it, but never read.
 */
import { badConstant, throwsException } from '../../errors/expressions';
import { typeName } from '../../target/types/names';
import { type Field, isReferenceType, type Method, type Type } from '../../target/types/type';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { type Arithmetic, ArithmeticFault, type Primitive } from '../primitives/primitive';
import { type Derivation, derived } from './derivation';
import { nullableOf, present, storedKind, typeOfKind, valueOf } from './simple-values';

export interface Operand {
  /** As the user wrote it. */
  readonly text: string;
  readonly type: Type;
  readonly isConstant?: boolean;
  /** For what takes its type from its use: `null`, `default`, and `c ? 1 : null`. Its `type` is only `object`. */
  readonly untyped?: {
    kind: 'null' | 'default' | 'conditional' | 'unreachable';
    as(type: Type): Operand | undefined;
  };
  /** What an assignment to it needs beside its place. */
  readonly origin?:
    | { kind: 'call'; method: Method; receiver: (Operand & { isBase?: boolean }) | undefined; args: readonly Operand[] }
    | { kind: 'element'; array: Operand }
    | { kind: 'field'; field: Field };
  readonly derivation?: Derivation;
  read(): Value;
}

/** Where an operation stands: in which frame, under which overflow keyword, and as what text. */
export interface Site {
  readonly scope: Scope;
  readonly overflow?: 'checked' | 'unchecked';
  readonly text: string;
  /** For a call that is all there is, and so need not give a value. */
  readonly isStatement?: boolean;
}

let evaluation = 0;
let lastEvaluation = 0;
let variableReads = 0;

/** Reads an operand that may have been read before, in a new evaluation. That can lie within a func-eval of another. */
export function readAnew(operand: Operand): Value {
  const outer = evaluation;
  evaluation = ++lastEvaluation;
  try {
    return operand.read();
  } finally {
    evaluation = outer;
  }
}

/** What `bind` gives, unless it has looked at a value that is not constant, and so might bind otherwise another time. */
export function ifStaticallyBound(bind: () => Operand): Operand | undefined {
  const before = variableReads;
  const operand = bind();
  return variableReads === before ? operand : undefined;
}

/** The names of a tuple's elements come with its value, but are the same for every value. */
export function elementNamesOf(tuple: Operand): readonly (string | undefined)[] | undefined {
  const before = variableReads;
  const names = tuple.read().tupleNames?.elements;
  variableReads = before;
  return names;
}

/** An operand that is read at most once in an evaluation. */
export function lazily(text: string, type: Type, compute: () => Value, isConstant = false): Operand {
  let value: Value | undefined;
  let readIn = 0;
  const read = (): Value => {
    if (!isConstant) variableReads++;
    if (!value || (readIn !== evaluation && !isConstant)) value = compute();
    readIn = evaluation;
    return value;
  };
  return { text, type, isConstant, read };
}

export function known(text: string, value: Value, isConstant = false): Operand {
  return lazily(text, value.type, () => value, isConstant);
}

export function constant({ scope, text }: Site, literal: Primitive | string): Operand {
  if (typeof literal !== 'string') return known(text, valueOf(scope, typeOfKind(scope, literal.kind), literal), true);
  return lazily(text, typeOfKind(scope, 'string'), () => scope.overlay.string(literal), true);
}

export function truth({ scope, text }: Site, test: () => boolean, isConstant = false): Operand {
  const type = typeOfKind(scope, 'bool');
  return lazily(text, type, () => scope.overlay.scalar(type, test()), isConstant);
}

/** Whether a reference or a nullable is not null. Any other value is not. */
export function presence(site: Site, of: Operand): Operand {
  const isThere = truth(site, () => present(of.read()) !== undefined, of.isConstant);
  return derived(isThere, { kind: 'present', of });
}

/** Stands for any value of a type, in a question about types alone. */
export function anyOf(type: Type): Operand {
  return lazily('', type, () => {
    throw new Error('a question about types read a value');
  });
}

export function defaultOf({ scope: { overlay }, text }: Site, type: Type): Operand {
  const read = () => overlay.holding(type, Buffer.alloc(overlay.sizeOf(type)));
  const operand = lazily(text, type, read, isReferenceType(type) || storedKind(type) !== undefined);
  return derived(operand, nullableOf(type) && { kind: 'absent' });
}

export function untypedLiteral(site: Site, kind: 'null' | 'default'): Operand {
  const as = (type: Type) => (kind === 'default' || canBeNull(type) ? defaultOf(site, type) : undefined);
  return { ...known(site.text, site.scope.overlay.null(), true), untyped: { kind, as } };
}

export function canBeNull(type: Type): boolean {
  return isReferenceType(type) || type.kind === 'pointer' || (type.kind === 'named' && type.nullableOf !== undefined);
}

export function describeType(operand: Operand): string {
  return operand.untyped ? `'${operand.text}'` : typeName(operand.type);
}

/** The result of arithmetic. Among constants, overflow is checked unless the expression says otherwise. */
export function calculated(site: Site, type: Type, isConstant: boolean, compute: (how: Arithmetic) => Value): Operand {
  const { scope, overflow, text } = site;
  const read = () => {
    try {
      if (isConstant)
        return compute({ checked: overflow !== 'unchecked', by: 'compiler', target: scope.target.profile });
      return compute({ checked: overflow === 'checked', by: scope.target.profile });
    } catch (error) {
      if (!(error instanceof ArithmeticFault)) throw error;
      throw (isConstant ? badConstant : throwsException)(text, error.exception);
    }
  };
  return lazily(text, type, read, isConstant);
}

/** From left to right, each as it is then: a call further right may change a variable that has been read. */
export function readInOrder({ scope: { invoker } }: Site, operands: readonly Operand[]): Value[] {
  return operands.map((operand, index) => {
    const value = operand.read();
    return (index < operands.length - 1 && invoker.keep?.(value)) || value;
  });
}

/** Folds a constant now, as the compiler does, so that it is an error even where it would be skipped. */
export function folded(operand: Operand): Operand {
  if (operand.isConstant) operand.read();
  return operand;
}
