import { notAssignable, readOnlyRow } from '../../errors/assignment';
import { Failure } from '../../errors/failure';
import { type Destination, readDestination } from '../../expressions/assignment';
import { parseTyped } from '../../expressions/reader';
import type { Syntax } from '../../expressions/syntax/tree';
import { type Row, storedRow } from '../../values/display/row';
import type { Scope } from '../../values/scope';
import type { Debuggee } from '../debuggee';
import { withItems } from '../inspection/element-at';
import { pathOf } from '../inspection/evaluation';
import { Inspector } from '../inspection/inspector';
import { References, type Setting } from '../inspection/references';
import { announcingChanges, occasionOf } from '../inspection/running';
import type { ShownRow } from '../inspection/shown-row';
import { configuredFormat, formatOf } from '../inspection/view';
import type { CallContext } from '../messages';
import { assignText } from './assign';

interface NewValue {
  /** An expression. */
  value: string;
  hex?: boolean;
}

/** Each gives what the destination holds afterwards. */
interface AssignmentApi {
  setVariable(args: NewValue & { reference: number; name: string }, context?: CallContext): ShownRow;
  setExpression(args: NewValue & { expression: string; frameId?: number }, context?: CallContext): ShownRow;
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

export function assignmentApi(debuggee: Debuggee): AssignmentApi {
  const inspectorFor = ({ format, ...rest }: Setting, hex: boolean | undefined, context?: CallContext): Inspector =>
    new Inspector(debuggee, { ...rest, format: hex ? { ...format, hex } : format }, context);

  return {
    setVariable: ({ reference, name, value, hex }, context) =>
      announcingChanges(debuggee, () => {
        const { scope, format } = References.of(debuggee.stop).container(reference);
        const inspector = inspectorFor({ scope, format }, hex, context);
        const row = inspector.find(reference, name);
        const occasion = occasionOf(debuggee, scope, context);
        const result = assignText(occasion, debuggee.run.compiled, name, () => destinationOfRow(row), value);
        return inspector.show(storedRow(name, result, row.path));
      }),

    setExpression: ({ expression, frameId, value, hex }, context) =>
      announcingChanges(debuggee, () => {
        const scope = debuggee.stop.scope(frameId);
        const { text, syntax, format: specifiers } = parseTyped(expression);
        const occasion = occasionOf(debuggee, scope, context);
        const { compiled } = debuggee.run;
        const isRead = !(syntax instanceof Failure);
        const result = isRead
          ? assignText(occasion, compiled, text, (within) => destinationOfExpression(syntax, within), value)
          : compiled.run({ text: `${text} = ${value}` }, occasion, syntax).value;
        const format = { ...configuredFormat(debuggee.settings), ...formatOf(specifiers) };
        return inspectorFor({ scope, format }, hex, context).show(
          storedRow(expression, result, isRead ? pathOf(syntax) : undefined),
        );
      }),
  };
}
