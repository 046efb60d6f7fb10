import { notAssignable, readOnlyRow } from '../../errors/assignment';
import { Failure } from '../../errors/failure';
import { type Destination, readDestination } from '../../expressions/assignment';
import { parseTyped } from '../../expressions/evaluator';
import type { Syntax } from '../../expressions/syntax/tree';
import { type Row, storedRow } from '../../values/display/row';
import type { Scope } from '../../values/scope';
import type { EngineState } from '../debuggee/engine-state';
import { assignText } from '../evaluation/assignment/assign';
import { withItems } from '../evaluation/element-at';
import type { RequestContext } from '../messages/requests';
import { Inspector } from '../variables/inspector';
import { References, type Setting } from '../variables/references';
import { announcingChanges, contextOf } from '../variables/running';
import type { ShownRow } from '../variables/shown-row';
import { configuredFormat, formatOf } from '../variables/view';
import { pathOf } from '../variables/watch';

interface NewValue {
  /** An expression. */
  value: string;
  hex?: boolean;
}

/** Each gives what the destination holds afterwards. */
interface AssignmentApi {
  setVariable(args: NewValue & { reference: number; name: string }, request?: RequestContext): ShownRow;
  setExpression(args: NewValue & { expression: string; frameId?: number }, request?: RequestContext): ShownRow;
}

function destinationOfRow({ name, source }: Row): Destination {
  if (source.kind === 'entry') return destinationOfRow({ ...source.value, name });
  if (source.kind === 'failed') throw source.failure;
  if (source.kind === 'property')
    return { kind: 'property', getter: source.getter, receiver: source.receiver, args: [] };
  if (source.kind !== 'stored' || source.isReadOnly) throw readOnlyRow(name);
  return { kind: 'variable', variable: source.value, field: source.field };
}

/** Of the items that are named by `ElementAt`, only an entry's value can be replaced without harm to the collection. */
function destinationOfExpression(written: Syntax, around: Scope): Destination {
  const { syntax, scope } = withItems(written, around);
  const isItem = syntax.kind === 'name' && written.kind !== 'name';
  if (isItem && !(written.kind === 'member' && written.name === 'Value')) throw notAssignable(written.text);
  return readDestination(syntax, scope);
}

export function assignmentApi(state: EngineState): AssignmentApi {
  const inspectorFor = ({ format, ...rest }: Setting, hex: boolean | undefined, request?: RequestContext): Inspector =>
    new Inspector(state, { ...rest, format: hex ? { ...format, hex } : format }, request);

  return {
    setVariable: ({ reference, name, value, hex }, request) =>
      announcingChanges(state, () => {
        const { scope, format } = References.of(state.stop).container(reference);
        const inspector = inspectorFor({ scope, format }, hex, request);
        const row = inspector.find(reference, name);
        const context = contextOf(state, scope, request);
        const result = assignText(context, state.debuggee.compiled, name, () => destinationOfRow(row), value);
        return inspector.show(storedRow(name, result, row.path));
      }),

    setExpression: ({ expression, frameId, value, hex }, request) =>
      announcingChanges(state, () => {
        const scope = state.stop.scope(frameId);
        const { text, syntax, format: specifiers } = parseTyped(expression);
        const context = contextOf(state, scope, request);
        const { compiled } = state.debuggee;
        const isRead = !(syntax instanceof Failure);
        const result = isRead
          ? assignText(context, compiled, text, (within) => destinationOfExpression(syntax, within), value)
          : compiled.run({ text: `${text} = ${value}` }, context, syntax).value;
        const format = { ...configuredFormat(state.settings), ...formatOf(specifiers) };
        return inspectorFor({ scope, format }, hex, request).show(
          storedRow(expression, result, isRead ? pathOf(syntax) : undefined),
        );
      }),
  };
}
