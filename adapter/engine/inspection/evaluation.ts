import { parseExpression } from '../../expressions/reader';
import type { Syntax } from '../../expressions/syntax/tree';
import { Path } from '../../values/display/path';
import { type Row, storedRow } from '../../values/display/row';
import type { Format } from '../../values/display/view';
import type { Invoker } from '../../values/invoker';
import type { Value } from '../../values/value';
import type { Debuggee } from '../debuggee';
import type { CallContext } from '../messages';
import { searchingByKey } from './by-key';
import { readWithItems } from './element-at';
import { Inspector } from './inspector';
import { resultsRow } from './outcome';
import { evaluatingInvoker } from './running';
import type { ShownRow } from './shown-row';
import { formatOf, withInvoker } from './view';

export interface Evaluation {
  expression: string;
  frameId?: number;
  /** Only the console and a watch may run code. */
  purpose: 'console' | 'watch' | 'hover' | 'clipboard';
  hex?: boolean;
}

const primaries = new Set<Syntax['kind']>(['name', 'this', 'member', 'index', 'call', 'new', 'parenthesized']);

export function evaluate(
  debuggee: Debuggee,
  { expression, frameId, purpose, hex }: Evaluation,
  configured: Format,
  context: CallContext | undefined,
): ShownRow {
  const scope = debuggee.stop.scope(frameId);
  const { syntax, format: specifiers } = parseExpression(expression);
  const isPassive = purpose === 'hover' || purpose === 'clipboard';
  const { memory } = scope.target;
  const { epoch } = memory;
  const invoker = isPassive ? scope.invoker : evaluatingInvoker({ debuggee, scope, context });
  const readBy = (by: Invoker): Value => readWithItems(syntax, withInvoker(scope, searchingByKey(by)));
  const value = readBy(invoker);

  const { raw = configured.raw, unquoted, ...inherited } = formatOf(specifiers);
  const inspector = new Inspector(
    debuggee,
    { scope, isPassive, format: { ...configured, hex, ...inherited } },
    context,
  );
  const path = new Path(syntax.text, primaries.has(syntax.kind));
  if (specifiers.includes('results')) {
    const { view, caller } = inspector.look;
    return inspector.read(resultsRow(expression, { sequence: value, path }, view, isPassive ? undefined : caller));
  }
  const rowOf = (result: Value): Row => storedRow(expression, result, path);
  // What ran in the program must not run a second time.
  const again = memory.epoch === epoch ? () => rowOf(readBy(scope.invoker)) : undefined;
  return inspector.read(rowOf(value), again, { raw, unquoted, whole: purpose === 'clipboard' });
}
