import { TooComplex } from '../../../errors/expressions';
import { Failure } from '../../../errors/failure';
import { alreadyDeclared, RoslynUnavailable, withoutRoslyn } from '../../../errors/roslyn';
import { parseExpression, type Typed } from '../../../expressions/evaluator';
import { type Compiled, Compiler, type Source, wordsIn } from '../../../expressions/roslyn/compiler';
import type { Roslyn } from '../../../expressions/roslyn/roslyn';
import type { Syntax } from '../../../expressions/syntax/tree';
import { addressBytes, pointerSize } from '../../../target/memory';
import { Scope } from '../../../values/scope';
import { Snapshot } from '../../../values/snapshot';
import type { TupleNames } from '../../../values/tuple-names';
import type { Value } from '../../../values/value';
import type { Variable } from '../../../values/variables';
import type { EventHandler } from '../../control/event-handler';
import { FuncEvalInvoker, type EvaluationContext } from '../../func-eval/invoker';
import { keepChangedVariables } from '../changed-variables';
import { readWithItems } from '../element-at';
import { CapturedVariables } from './captured-variables';
import { Resident } from './resident';

export interface Result extends Pick<Compiled, 'expression'> {
  readonly value: Value;
}

/** What the helper calls the variable that it puts an expression's value in. */
const resultName = '__value';

/** `holder` is an array of one item, or the closure that has the variable as a field. */
function contentsOf({ actual }: Value, name: string, tupleNames: TupleNames | undefined): Value {
  const value = actual.type.kind === 'array' ? actual.element(0) : actual.field(name);
  return value.at(value.type, value.place, tupleNames);
}

type Declaration = Compiled['declarations'][number];

function declaredVariable(holder: Value, { name, tupleNames, isConstant, isDynamic }: Declaration): Variable {
  const declaration = isDynamic
    ? ({ type: { kind: 'primitive', name: 'object' }, dynamicFlags: [true] } as const)
    : undefined;
  return { name, value: contentsOf(holder, name, tupleNames), isConstant, declaration };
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
export class CompiledCode implements EventHandler {
  readonly compiler: Compiler;
  private readonly resident = new Resident();
  private readonly declared = new Map<string, { holder: Snapshot; declaration: Declaration }>();
  private readonly functions = new Map<string, string>();
  private readonly captured = new CapturedVariables();
  private readonly frameScopes = new WeakMap<Scope, Scope>();

  constructor(roslyn: Roslyn) {
    this.compiler = new Compiler(roslyn);
  }

  /** The scope with the console's variables too, behind the frame's own. */
  withDeclared(scope: Scope): Scope {
    if (this.declared.size === 0) return scope;
    const { overlay, invoker, position } = scope;
    const declared = (): Variable[] =>
      [...this.declared.values()].map(({ holder, declaration }) =>
        declaredVariable(holder.valueIn(overlay), declaration),
      );
    const wider = new Scope(overlay, invoker, { ...position, variables: () => [...scope.variables, ...declared()] });
    this.frameScopes.set(wider, scope);
    return wider;
  }

  /** `declined` is the reader's answer, which stands if there is no compiler. A declaration gives its variable. */
  run(source: Source, context: EvaluationContext, declined: Failure): Result {
    if (declined instanceof TooComplex) throw declined;
    const { scope } = context;
    const compiled = this.compile(source, context, declined);
    const own = this.frameScopes.get(scope) ?? scope;
    const taken = compiled.declarations.find(({ name }) => own.variable(name));
    if (taken) throw alreadyDeclared(taken.name);

    this.resident.sweepIfDue(scope, new FuncEvalInvoker(context, { needsFinalizer: true }));
    const holders = this.resident.run(compiled, scope, new FuncEvalInvoker(context));
    keepChangedVariables(scope, new FuncEvalInvoker(context));
    this.captured.add(compiled, holders.element(holders.length - 1).actual, own);
    const { result } = compiled;
    for (const [name, text] of Object.entries(compiled.functions)) {
      this.undeclare(name, context);
      this.functions.set(name, text);
    }
    const variables = compiled.declarations.map((declaration, index) => {
      const { name } = declaration;
      const holder = holders.element(index + (result ? 1 : 0));
      this.undeclare(name, context);
      this.declared.set(name, { holder: new Snapshot(scope.target, holder.type, holder.bytes()), declaration });
      return { value: declaredVariable(holder, declaration).value, expression: { text: name, isPrimary: true } };
    });
    const nothing = scope.overlay.holding(scope.target.types.primitive('void'), Buffer.alloc(0));
    if (!result) return variables.at(-1) ?? { value: nothing };
    const value = contentsOf(holders.element(0), resultName, result.tupleNames);
    return { value: result.span ? spanOver(value, result.span, scope) : value, expression: compiled.expression };
  }

  /** Evaluates `text` by `action`. If it names what the console has declared, that sees the frame's variables meanwhile. */
  sharingFrame<T>(text: string, context: EvaluationContext, action: () => T): T {
    const namesDeclared = this.declared.size > 0 && wordsIn(text).some((word) => this.declared.has(word));
    return namesDeclared ? this.captured.lend(context, action) : action();
  }

  detaching(): void {
    for (const { holder } of this.declared.values()) holder[Symbol.dispose]();
    this.declared.clear();
    this.captured[Symbol.dispose]();
  }

  private undeclare(name: string, { own }: EvaluationContext): void {
    // The old variable may be on show until the stop is over.
    const old = this.declared.get(name);
    if (old) own(old.holder);
    this.declared.delete(name);
    this.functions.delete(name);
  }

  private compile(source: Source, { scope, isCancelled }: EvaluationContext, declined: Failure): Compiled {
    const read = (expression: string): Value => readWithItems(parseExpression(expression).syntax, scope);
    try {
      return this.compiler.compile(source, scope, { functions: this.functions, read, isCancelled });
    } catch (error) {
      throw error instanceof RoslynUnavailable ? withoutRoslyn(declined, error) : error;
    }
  }
}
