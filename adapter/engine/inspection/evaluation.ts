import { callNotes } from '../../errors/calls';
import { TooComplex } from '../../errors/expressions';
import { Failure } from '../../errors/failure';
import { notStopped } from '../../errors/run';
import { readAssignment } from '../../expressions/assignment';
import { parseTyped, type Typed } from '../../expressions/reader';
import type { Syntax } from '../../expressions/syntax/tree';
import { namedPart } from '../../target/types/type';
import { Path } from '../../values/display/path';
import { type Row, storedRow } from '../../values/display/row';
import type { Scope } from '../../values/scope';
import type { Value } from '../../values/value';
import { assign } from '../assignment/assign';
import type { Occasion } from '../calls/caller';
import { compute } from '../calls/computing';
import type { Debuggee } from '../debuggee';
import { readTyped } from '../expressions/compiled-code';
import type { CallContext } from '../messages';
import { searchingByKey } from './by-key';
import { readWithItems } from './element-at';
import { Inspector } from './inspector';
import { resultsRow } from './outcome';
import { announcingChanges, occasionOf } from './running';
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

function run(occasion: Occasion, syntax: Syntax, isConsole: boolean, onEffectLost: () => void): Value {
  if (isConsole && syntax.kind === 'assignment') {
    return assign(occasion, syntax.target.text, (scope) => readAssignment(syntax, scope));
  }
  return compute(occasion, isConsole ? 'command' : 'value', (scope) => read(syntax, scope, true), onEffectLost);
}

export function evaluate(
  debuggee: Debuggee,
  evaluation: Evaluation,
  context: CallContext | undefined,
): ShownRow | Promise<ShownRow> {
  const { purpose, frameId } = evaluation;
  const typed = parseTyped(evaluation.expression);
  const { stop, roslyn } = debuggee;
  const occasion = occasionOf(debuggee, stop.scope(frameId), context);
  const { scope } = occasion;
  let isWithoutEffect = false;
  const show = (answer: Answer): ShownRow => {
    const row = shown(debuggee, evaluation, typed, answer, context);
    return isWithoutEffect ? { ...row, text: `${row.text} (${callNotes.withoutEffect})`, isString: false } : row;
  };
  const byReader = (syntax: Syntax): Answer => {
    const { epoch } = scope.target.memory;
    const value = isPassive(purpose)
      ? read(syntax, scope)
      : run(occasion, syntax, purpose === 'console', () => (isWithoutEffect = true));
    // What ran in the program must not run a second time.
    const isRepeatable = scope.target.memory.epoch === epoch && syntax.kind !== 'assignment';
    const path = pathOf(syntax.kind === 'assignment' ? syntax.target : syntax);
    return { value, path, again: isRepeatable ? () => read(syntax, scope) : undefined };
  };
  const byCompiler = (declined: Failure): Answer => {
    const source = { text: typed.text, isConsole: purpose === 'console' };
    const { value, expression } = debuggee.run.compiled.run(source, occasion, declined);
    return { value, path: expression && new Path(expression.text, expression.isPrimary) };
  };

  const answer = (): ShownRow | Promise<ShownRow> => {
    const result = readTyped(typed, scope, byReader);
    if (!(result instanceof Failure)) return show(result);
    if (isPassive(purpose) || result instanceof TooComplex) throw result;
    if (purpose === 'console' || roslyn.isWarm) return show(byCompiler(result));
    // A client asks for its watches unbidden at each stop, and the user's next step must not wait for a process to start.
    return roslyn.warmUp().then(() => {
      if (debuggee.stop !== stop) throw notStopped();
      return show(byCompiler(result));
    });
  };
  return debuggee.run.compiled.sharingFrame(typed.text, occasion, () =>
    purpose === 'console' ? announcingChanges(debuggee, answer) : answer(),
  );
}

function shown(
  debuggee: Debuggee,
  { expression, frameId, purpose, hex }: Evaluation,
  { format: specifiers }: Typed,
  { value, path, again }: Answer,
  context: CallContext | undefined,
): ShownRow {
  if (namedPart(value.type)?.primitive === 'void') return { name: expression, text: '', reference: 0, kind: 'data' };
  const configured = configuredFormat(debuggee.settings);
  const { raw = configured.raw, unquoted, ...inherited } = formatOf(specifiers);
  const format = { ...configured, hex, ...inherited };
  const setting = { scope: debuggee.stop.scope(frameId), isPassive: isPassive(purpose), format };
  const inspector = new Inspector(debuggee, setting, context);
  if (specifiers.includes('results')) {
    const { view, caller } = inspector.look;
    const sequence = { sequence: value, path };
    return inspector.read(resultsRow(expression, sequence, view, setting.isPassive ? undefined : caller));
  }
  const rowOf = (result: Value): Row => storedRow(expression, result, path);
  return inspector.read(rowOf(value), again && (() => rowOf(again())), {
    raw,
    unquoted,
    whole: purpose === 'clipboard',
  });
}
