import { alreadyDeclared } from '../../../errors/roslyn';
import { parseExpression } from '../../../expressions/evaluator';
import { type Compiled, Compiler, type Source, wordsIn } from '../../../expressions/roslyn/compiler';
import type { Roslyn } from '../../../expressions/roslyn/roslyn';
import { addressBytes, pointerSize } from '../../../target/memory';
import { Path } from '../../../values/display/path';
import { Scope } from '../../../values/scope';
import { Snapshot } from '../../../values/snapshot';
import type { TupleNames } from '../../../values/tuple-names';
import type { Value } from '../../../values/value';
import type { Variable } from '../../../values/variables';
import type { EventHandler } from '../../control/event-handler';
import type { FuncEvalContext } from '../../func-eval/context';
import { FuncEvalInvoker } from '../../func-eval/invoker';
import type { Answer } from '../answer';
import { keepChangedVariables } from '../changed-variables';
import { readWithItems } from '../element-at';
import { CapturedVariables } from './captured-variables';
import { Resident } from './resident';

/** The variable that compiled code puts an expression's value in. */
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

/** Runs in the program what the evaluator declines, and keeps the variables that are declared in the console. */
export class CompiledCode implements EventHandler {
  readonly compiler: Compiler;
  private readonly resident = new Resident();
  private readonly declared = new Map<string, { holder: Snapshot; declaration: Declaration }>();
  private readonly functions = new Map<string, string>();
  private readonly captured = new CapturedVariables();
  private readonly frameScopes = new WeakMap<Scope, Scope>();

  constructor(readonly roslyn: Roslyn) {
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

  /** A declaration gives its variable. */
  run(source: Source, context: FuncEvalContext): Answer {
    const { scope, isCancelled } = context;
    const read = (expression: string): Value => readWithItems(parseExpression(expression).syntax, scope);
    const compiled = this.compiler.compile(source, scope, { functions: this.functions, read, isCancelled });
    const own = this.frameScopes.get(scope) ?? scope;
    const taken = compiled.declarations.find(({ name }) => own.variable(name));
    if (taken) throw alreadyDeclared(taken.name);

    this.resident.sweepIfDue(scope, new FuncEvalInvoker(context, { needsFinalizer: true }));
    const holders = this.resident.run(compiled, scope, new FuncEvalInvoker(context));
    keepChangedVariables(scope, new FuncEvalInvoker(context));
    this.captured.add(compiled, holders.element(holders.length - 1).actual, own);
    const { result, expression } = compiled;
    for (const [name, text] of Object.entries(compiled.functions)) {
      this.undeclare(name, context);
      this.functions.set(name, text);
    }
    const variables = compiled.declarations.map((declaration, index) => {
      const { name } = declaration;
      const holder = holders.element(index + (result ? 1 : 0));
      this.undeclare(name, context);
      this.declared.set(name, { holder: new Snapshot(scope.target, holder.type, holder.bytes()), declaration });
      return { value: declaredVariable(holder, declaration).value, path: new Path(name, true) };
    });
    const nothing = scope.overlay.holding(scope.target.types.primitive('void'), Buffer.alloc(0));
    if (!result) return variables.at(-1) ?? { value: nothing };
    const value = contentsOf(holders.element(0), resultName, result.tupleNames);
    return {
      value: result.span ? spanOver(value, result.span, scope) : value,
      path: expression && new Path(expression.text, expression.isPrimary),
    };
  }

  /**
   * Evaluates `text` by `action`. If it names what the console has declared, that sees the frame's variables meanwhile.
   */
  sharingFrame<T>(text: string, context: FuncEvalContext, action: () => T): T {
    const namesDeclared = this.declared.size > 0 && wordsIn(text).some((word) => this.declared.has(word));
    return namesDeclared ? this.captured.lend(context, action) : action();
  }

  detaching(): void {
    for (const { holder } of this.declared.values()) holder[Symbol.dispose]();
    this.declared.clear();
    this.captured[Symbol.dispose]();
  }

  private undeclare(name: string, { own }: FuncEvalContext): void {
    // The old variable may be on show until the stop is over.
    const old = this.declared.get(name);
    if (old) own(old.holder);
    this.declared.delete(name);
    this.functions.delete(name);
  }
}
