import { TooComplex } from '../../errors/expressions';
import { Failure } from '../../errors/failure';
import { alreadyDeclared, RoslynUnavailable, withoutRoslyn } from '../../errors/roslyn';
import type { Typed } from '../../expressions/reader';
import { type Compiled, Compiler, type Source } from '../../expressions/roslyn/compiler';
import type { Roslyn } from '../../expressions/roslyn/roslyn';
import type { Syntax } from '../../expressions/syntax/tree';
import { addressBytes, pointerSize } from '../../target/memory';
import { Scope } from '../../values/scope';
import { Snapshot } from '../../values/snapshot';
import type { TupleNames } from '../../values/tuple-names';
import type { Value } from '../../values/value';
import type { Variable } from '../../values/variables';
import { Caller, type Occasion } from '../calls/caller';
import type { Participant } from '../participant';
import { Resident } from './resident';

export interface Result extends Pick<Compiled, 'expression'> {
  readonly value: Value;
}

function contentsOf(box: Value, tupleNames: TupleNames | undefined): Value {
  const value = box.field('Value');
  return value.at(value.type, value.place, tupleNames);
}

function spanOver(array: Value, name: string, { overlay, target }: Scope): Value {
  const type = array.type.kind === 'array' ? target.types.core(`System.${name}\`1`, array.type.element) : array.type;
  return overlay.root(type, () => {
    const bytes = Buffer.concat([addressBytes(array.elements.address), Buffer.alloc(pointerSize)]);
    bytes.writeInt32LE(array.length, pointerSize);
    return { bytes };
  });
}

/**
 * What `read` gives, or else the failure that the compiler may do better than: one over the expression itself, after
 * which no code has run that would then run twice.
 */
export function readOrDecline<T>({ target: { memory } }: Scope, read: () => T): T | Failure {
  const { epoch } = memory;
  try {
    return read();
  } catch (error) {
    if (error instanceof Failure && error.blame === 'user' && memory.epoch === epoch) return error;
    throw error;
  }
}

/** The same for what the user has typed, which the reader may not have been able to parse. */
export function readTyped<T>({ syntax }: Typed, scope: Scope, read: (syntax: Syntax) => T): T | Failure {
  return syntax instanceof Failure ? syntax : readOrDecline(scope, () => read(syntax));
}

/** Runs in the program what the reader declines, and keeps the variables that are declared in the console. */
export class CompiledCode implements Participant {
  readonly compiler: Compiler;
  private readonly resident = new Resident();
  private readonly declared = new Map<string, { box: Snapshot; tupleNames: TupleNames | undefined }>();
  private readonly frameScopes = new WeakMap<Scope, Scope>();

  constructor(roslyn: Roslyn) {
    this.compiler = new Compiler(roslyn);
  }

  /** The scope with the console's variables too, behind the frame's own. */
  withDeclared(scope: Scope): Scope {
    if (this.declared.size === 0) return scope;
    const { overlay, invoker, position } = scope;
    const declared = (): Variable[] =>
      [...this.declared].map(([name, { box, tupleNames }]) => ({
        name,
        value: contentsOf(box.valueIn(overlay), tupleNames),
      }));
    const wider = new Scope(overlay, invoker, { ...position, variables: () => [...scope.variables, ...declared()] });
    this.frameScopes.set(wider, scope);
    return wider;
  }

  /** `declined` is the reader's answer, which stands if there is no compiler. A declaration gives its variable. */
  run(source: Source, occasion: Occasion, declined: Failure): Result {
    if (declined instanceof TooComplex) throw declined;
    const { scope } = occasion;
    const compiled = this.compile(source, occasion, declined);
    const own = this.frameScopes.get(scope) ?? scope;
    const taken = compiled.declarations.find(({ name }) => own.variable(name));
    if (taken) throw alreadyDeclared(taken.name);

    this.resident.sweepIfDue(scope, new Caller(occasion, { needsFinalizer: true }));
    const boxes = this.resident.run(compiled, scope, new Caller(occasion));
    const variables = compiled.declarations.map(({ name, tupleNames }, index) => {
      const box = boxes.element(index + 1);
      // The old variable may be on show until the stop is over.
      const old = this.declared.get(name);
      if (old) occasion.own(old.box);
      this.declared.set(name, { box: new Snapshot(scope.target, box.type, box.bytes()), tupleNames });
      return { value: contentsOf(box, tupleNames), expression: { text: name, isPrimary: true } };
    });
    const { result } = compiled;
    const nothing = scope.overlay.holding(scope.target.types.primitive('void'), Buffer.alloc(0));
    if (!result) return variables.at(-1) ?? { value: nothing };
    const value = contentsOf(boxes.element(0), result.tupleNames);
    return { value: result.span ? spanOver(value, result.span, scope) : value, expression: compiled.expression };
  }

  detaching(): void {
    for (const { box } of this.declared.values()) box[Symbol.dispose]();
    this.declared.clear();
  }

  private compile(source: Source, { scope, isCancelled }: Occasion, declined: Failure): Compiled {
    try {
      return this.compiler.compile(source, scope, isCancelled);
    } catch (error) {
      throw error instanceof RoslynUnavailable ? withoutRoslyn(declined, error) : error;
    }
  }
}
