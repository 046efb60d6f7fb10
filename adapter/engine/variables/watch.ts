import { callNotes } from '../../errors/calls';
import { TooComplex } from '../../errors/expressions';
import { Failure } from '../../errors/failure';
import { notStopped } from '../../errors/run';
import { readAssignment } from '../../expressions/assignment';
import { parseTyped, type Typed } from '../../expressions/evaluator';
import type { Syntax } from '../../expressions/syntax/tree';
import { namedPart } from '../../target/types/type';
import { Path } from '../../values/display/path';
import { type Row, storedRow } from '../../values/display/row';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import type { EngineState } from '../debuggee/engine-state';
import { assign } from '../evaluation/assignment/assign';
import { searchingByKey } from '../evaluation/by-key';
import { readTyped } from '../evaluation/compiled/compiled-code';
import { compute } from '../evaluation/computing';
import { readWithItems } from '../evaluation/element-at';
import type { EvaluationContext } from '../func-eval/invoker';
import type { RequestContext } from '../messages/requests';
import { Inspector } from './inspector';
import { resultsRow } from './outcome';
import { announcingChanges, contextOf } from './running';
import type { ShownRow } from './shown-row';
import { configuredFormat, formatOf, withInvoker } from './view';

export interface Evaluation {
  expression: string;
  frameId?: number;
  /** Only the console and a watch may run code. */
  purpose: 'console' | 'watch' | 'hover' | 'clipboard';
  hex?: boolean;
}

interface Answer {
  value: Value;
  path: Path | undefined;
  /** Reads it anew, where that runs no code. */
  again?: () => Value;
}

const isPassive = (purpose: Evaluation['purpose']): boolean => purpose === 'hover' || purpose === 'clipboard';

const primaries = new Set<Syntax['kind']>(['name', 'this', 'member', 'index', 'call', 'new', 'parenthesized']);

export const pathOf = (syntax: Syntax): Path => new Path(syntax.text, primaries.has(syntax.kind));

const read = (syntax: Syntax, scope: Scope, isStatement = false): Value =>
  readWithItems(syntax, withInvoker(scope, searchingByKey(scope.invoker)), isStatement);

function run(context: EvaluationContext, syntax: Syntax, isConsole: boolean, onEffectLost: () => void): Value {
  if (isConsole && syntax.kind === 'assignment') {
    return assign(context, syntax.target.text, (scope) => readAssignment(syntax, scope));
  }
  return compute(context, isConsole ? 'command' : 'value', (scope) => read(syntax, scope, true), onEffectLost);
}

export function evaluate(
  state: EngineState,
  evaluation: Evaluation,
  request: RequestContext | undefined,
): ShownRow | Promise<ShownRow> {
  const { purpose, frameId } = evaluation;
  const typed = parseTyped(evaluation.expression);
  const { stop, roslyn } = state;
  const context = contextOf(state, stop.scope(frameId), request);
  const { scope } = context;
  let isWithoutEffect = false;
  const show = (answer: Answer): ShownRow => {
    const row = shown(state, evaluation, typed, answer, request);
    return isWithoutEffect ? { ...row, text: `${row.text} (${callNotes.withoutEffect})`, isString: false } : row;
  };
  const byReader = (syntax: Syntax): Answer => {
    const { epoch } = scope.target.memory;
    const value = isPassive(purpose)
      ? read(syntax, scope)
      : run(context, syntax, purpose === 'console', () => (isWithoutEffect = true));
    // What ran in the program must not run a second time.
    const isRepeatable = scope.target.memory.epoch === epoch && syntax.kind !== 'assignment';
    const path = pathOf(syntax.kind === 'assignment' ? syntax.target : syntax);
    return { value, path, again: isRepeatable ? () => read(syntax, scope) : undefined };
  };
  const byCompiler = (declined: Failure): Answer => {
    const source = { text: typed.text, isConsole: purpose === 'console' };
    const { value, expression } = state.debuggee.compiled.run(source, context, declined);
    return { value, path: expression && new Path(expression.text, expression.isPrimary) };
  };

  const answer = (): ShownRow | Promise<ShownRow> => {
    const result = readTyped(typed, scope, byReader);
    if (!(result instanceof Failure)) return show(result);
    if (isPassive(purpose) || result instanceof TooComplex) throw result;
    if (purpose === 'console' || roslyn.isWarm) return show(byCompiler(result));
    // A client asks for its watches unbidden at each stop, and the user's next step must not wait for a process to start.
    return roslyn.warmUp().then(() => {
      if (state.stop !== stop) throw notStopped();
      return show(byCompiler(result));
    });
  };
  return state.debuggee.compiled.sharingFrame(typed.text, context, () =>
    purpose === 'console' ? announcingChanges(state, answer) : answer(),
  );
}

function shown(
  state: EngineState,
  { expression, frameId, purpose, hex }: Evaluation,
  { format: specifiers }: Typed,
  { value, path, again }: Answer,
  request: RequestContext | undefined,
): ShownRow {
  if (namedPart(value.type)?.primitive === 'void') return { name: expression, text: '', reference: 0, kind: 'data' };
  const configured = configuredFormat(state.settings);
  const { raw = configured.raw, unquoted, ...inherited } = formatOf(specifiers);
  const format = { ...configured, hex, ...inherited };
  const setting = { scope: state.stop.scope(frameId), isPassive: isPassive(purpose), format };
  const inspector = new Inspector(state, setting, request);
  if (specifiers.includes('results')) {
    const { view, funcEval } = inspector.look;
    const sequence = { sequence: value, path };
    return inspector.read(resultsRow(expression, sequence, view, setting.isPassive ? undefined : funcEval));
  }
  const rowOf = (result: Value): Row => storedRow(expression, result, path);
  return inspector.read(rowOf(value), again && (() => rowOf(again())), {
    raw,
    unquoted,
    whole: purpose === 'clipboard',
  });
}
