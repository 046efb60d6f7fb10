import { CannotCall } from '../../../errors/calls';
import { cannotAssign, givesNoValue } from '../../../errors/expressions';
import { OverBudget, Thrown, Unfinished } from '../../../errors/interpreter';
import { alreadyDeclared } from '../../../errors/roslyn';
import { parseExpression } from '../../../expressions/evaluator';
import { type Compiled, Compiler, type Source, wordsIn } from '../../../expressions/roslyn/compiler';
import type { Roslyn } from '../../../expressions/roslyn/roslyn';
import { Path } from '../../../values/display/path';
import { Scope } from '../../../values/scope';
import type { Value } from '../../../values/value';
import type { Variable } from '../../../values/variables';
import type { EventHandler } from '../../control/event-handler';
import type { FuncEvalContext } from '../../func-eval/context';
import { FuncEvalInvoker } from '../../func-eval/invoker';
import type { Answer } from '../answer';
import { keepChangedVariables } from '../changed-variables';
import { type Extent, isFuncEvalLikely } from '../effort';
import { readWithItems } from '../element-at';
import type { Policy } from '../policy';
import { CapturedVariables } from './captured-variables';
import { ConsoleVariables } from './console-variables';
import { isProgramsOwn, isString, resultIn } from './holders';
import { Images } from './images';
import { type Interpretation, interpretCompiled } from './interpreted';
import { Resident } from './resident';

/** Whether it is there for more than a value. The interpreter only pretends some effects, such as a collection. */
const isCommand = ({ result, expression }: Compiled): boolean => !result || !expression;

/** Whether the interpreter's result will do, so that nothing has to run in the program. */
function suffices({ holders, effect }: Interpretation, compiled: Compiled, policy: Policy, scope: Scope): boolean {
  const { effects, assignsTo, isRepeatedUnasked } = policy;
  if (effects === 'ifPossible') return effect !== 'change' || (!!isRepeatedUnasked && !compiled.assigns);
  if (effect !== 'none') return false;
  const value = assignsTo && !(holders instanceof Thrown) ? resultIn(holders, compiled, scope) : undefined;
  return !value || isString(value) || isProgramsOwn(value, scope.overlay);
}

/** Interprets or runs what the evaluator declines, and keeps the variables that are declared in the console. */
export class CompiledCode implements EventHandler {
  readonly compiler: Compiler;
  private readonly resident = new Resident();
  private readonly images = new Images();
  private readonly console = new ConsoleVariables();
  private readonly captured = new CapturedVariables();
  private readonly frameScopes = new WeakMap<Scope, Scope>();

  constructor(readonly roslyn: Roslyn) {
    this.compiler = new Compiler(roslyn);
  }

  /** The scope with the console's variables too, behind the frame's own. */
  withDeclared(scope: Scope): Scope {
    if (this.console.isEmpty) return scope;
    const { overlay, invoker, position } = scope;
    const variables = (): Variable[] => [...scope.variables, ...this.console.variables(overlay)];
    const wider = new Scope(overlay, invoker, { ...position, variables });
    this.frameScopes.set(wider, scope);
    return wider;
  }

  /** Whether the text names a variable that was declared while no code could run. Only compiled code can change one. */
  namesInterpreted(text: string, { overlay }: Scope): boolean {
    return !this.console.isEmpty && wordsIn(text).some((word) => this.console.isInterpreted(word, overlay));
  }

  /** A declaration gives its variable. */
  run(source: Source, policy: Policy, context: FuncEvalContext): Answer {
    const { scope, isCancelled } = context;
    const read = (expression: string): Value => readWithItems(parseExpression(expression).syntax, scope);
    const compiled = this.compiler.compile(source, scope, { functions: this.console.functions, read, isCancelled });
    const taken = compiled.declarations.find(({ name }) => this.frameScopeOf(scope).variable(name));
    if (taken) throw alreadyDeclared(taken.name);
    if (policy.effects !== 'never') return this.interpretOrRun(compiled, source, policy, context);
    if (!compiled.result) throw givesNoValue(source.text);
    if (!compiled.expression) throw cannotAssign();
    return this.answerOf(this.interpret(compiled, 'utmost', context).holders, compiled, policy, context);
  }

  /**
   * Evaluates `text` by `action`. If it names what the console has declared, that sees the frame's variables meanwhile.
   */
  sharingFrame<T>(text: string, context: FuncEvalContext, action: () => T): T {
    const namesDeclared = !this.console.isEmpty && wordsIn(text).some((word) => this.console.has(word));
    return namesDeclared ? this.captured.lend(context, action) : action();
  }

  moduleEdited(): void {
    this.compiler.forget();
  }

  detaching(): void {
    this.console[Symbol.dispose]();
    this.captured[Symbol.dispose]();
  }

  private frameScopeOf(scope: Scope): Scope {
    return this.frameScopes.get(scope) ?? scope;
  }

  private interpretOrRun(compiled: Compiled, { text }: Source, policy: Policy, context: FuncEvalContext): Answer {
    const { scope } = context;
    const tryTo = (extent: Extent): Interpretation | Unfinished => {
      try {
        return this.interpret(compiled, extent, context);
      } catch (error) {
        if (error instanceof Unfinished) return error;
        throw error;
      }
    };
    const extent = !isFuncEvalLikely(context) ? 'utmost' : policy.isAtEachHit ? 'brief' : 'ample';
    const isForProgram = isCommand(compiled) || compiled.declarations.length > 0;
    const first = isForProgram ? undefined : tryTo(extent);
    if (first && !(first instanceof Unfinished) && suffices(first, compiled, policy, scope)) {
      const answer = this.answerOf(first.holders, compiled, policy, context);
      return first.effect === 'change' ? { ...answer, lostEffect: 'notWanted' } : answer;
    }

    try {
      return this.answerOf(this.runInProgram(compiled, context), compiled, policy, context);
    } catch (error) {
      if (!(error instanceof CannotCall)) throw error;
      const declares = compiled.declarations.length > 0 || Object.keys(compiled.functions).length > 0;
      if (!compiled.result && !declares && !this.namesInterpreted(text, scope)) throw error;
      const last = !first || (first instanceof OverBudget && extent !== 'utmost') ? tryTo('utmost') : first;
      if (last instanceof Unfinished) throw error.besides(last);
      if (last.effect === 'change' && policy.effects === 'always') throw error;
      const answer = this.answerOf(last.holders, compiled, policy, context);
      return last.effect === 'change' ? { ...answer, lostEffect: 'cannotRun' } : answer;
    }
  }

  private isAboutConsole({ declarations, functions, words }: Compiled): boolean {
    return declarations.length + Object.keys(functions).length > 0 || [...words].some((word) => this.console.has(word));
  }

  private interpret(compiled: Compiled, extent: Extent, context: FuncEvalContext): Interpretation {
    const { overlay } = context.scope;
    const before = this.isAboutConsole(compiled) ? (this.console.stateFor(overlay) ?? overlay.null()) : undefined;
    return interpretCompiled(compiled, this.images, context, { extent, before });
  }

  private runInProgram(compiled: Compiled, context: FuncEvalContext): Value {
    const { scope } = context;
    this.resident.sweepIfDue(scope, new FuncEvalInvoker(context, { needsFinalizer: true }));
    const holders = this.resident.run(compiled, scope, new FuncEvalInvoker(context));
    keepChangedVariables(scope, new FuncEvalInvoker(context));
    this.captured.add(compiled, holders.element(holders.length - 1).actual, this.frameScopeOf(scope));
    return holders;
  }

  private answerOf(holders: Value | Thrown, compiled: Compiled, policy: Policy, context: FuncEvalContext): Answer {
    if (holders instanceof Thrown) throw holders;
    const { scope } = context;
    const { expression } = compiled;
    const last =
      policy.takesStatements && this.isAboutConsole(compiled)
        ? this.console.keep(compiled, holders, context)
        : undefined;
    const value = resultIn(holders, compiled, scope);
    if (value) return { value, path: expression && new Path(expression.text, expression.isPrimary) };
    if (last) return { value: last.value, path: new Path(last.name, true) };
    return { value: scope.overlay.holding(scope.target.types.primitive('void'), Buffer.alloc(0)) };
  }
}
