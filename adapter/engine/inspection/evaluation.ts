import { readAssignment } from '../../expressions/assignment';
import { parseExpression } from '../../expressions/reader';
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

const primaries = new Set<Syntax['kind']>(['name', 'this', 'member', 'index', 'call', 'new', 'parenthesized']);

export const pathOf = (syntax: Syntax): Path => new Path(syntax.text, primaries.has(syntax.kind));

const read = (syntax: Syntax, scope: Scope, isStatement = false): Value =>
  readWithItems(syntax, withInvoker(scope, searchingByKey(scope.invoker)), isStatement);

function run(occasion: Occasion, syntax: Syntax, isConsole: boolean): Value {
  if (isConsole && syntax.kind === 'assignment') {
    return assign(occasion, syntax.target.text, (scope) => readAssignment(syntax, scope));
  }
  return compute(occasion, isConsole ? 'command' : 'value', (scope) => read(syntax, scope, true));
}

export function evaluate(debuggee: Debuggee, evaluation: Evaluation, context: CallContext | undefined): ShownRow {
  const answer = (): ShownRow => answerTo(debuggee, evaluation, context);
  return evaluation.purpose === 'console' ? announcingChanges(debuggee, answer) : answer();
}

function answerTo(
  debuggee: Debuggee,
  { expression, frameId, purpose, hex }: Evaluation,
  context: CallContext | undefined,
): ShownRow {
  const scope = debuggee.stop.scope(frameId);
  const { syntax, format: specifiers } = parseExpression(expression);
  const isPassive = purpose === 'hover' || purpose === 'clipboard';
  const { memory } = scope.target;
  const { epoch } = memory;
  const value = isPassive
    ? read(syntax, scope)
    : run(occasionOf(debuggee, scope, context), syntax, purpose === 'console');
  if (namedPart(value.type)?.primitive === 'void') return { name: expression, text: '', reference: 0, kind: 'data' };

  const configured = configuredFormat(debuggee.settings);
  const { raw = configured.raw, unquoted, ...inherited } = formatOf(specifiers);
  const inspector = new Inspector(
    debuggee,
    { scope, isPassive, format: { ...configured, hex, ...inherited } },
    context,
  );
  const path = pathOf(syntax.kind === 'assignment' ? syntax.target : syntax);
  if (specifiers.includes('results')) {
    const { view, caller } = inspector.look;
    return inspector.read(resultsRow(expression, { sequence: value, path }, view, isPassive ? undefined : caller));
  }
  const rowOf = (result: Value): Row => storedRow(expression, result, path);
  // What ran in the program must not run a second time.
  const again = memory.epoch === epoch && syntax.kind !== 'assignment' ? () => rowOf(read(syntax, scope)) : undefined;
  return inspector.read(rowOf(value), again, { raw, unquoted, whole: purpose === 'clipboard' });
}
