// A new value for a row or for an expression. Each function gives what the destination holds afterwards.
import { readOnlyRow } from '../../errors/assignment';
import type { Destination } from '../../expressions/assignment';
import { parseTyped } from '../../expressions/evaluator';
import { type Row, storedRow } from '../../values/display/row';
import type { Scope } from '../../values/scope';
import type { Answer } from '../evaluation/answer';
import { contextAt } from '../evaluation/context';
import { evaluate, requireAnswer } from '../evaluation/evaluate';
import { type AssignmentTarget, policies } from '../evaluation/policy';
import { announcingChanges } from './announce-changes';
import { Inspector } from './inspector';
import type { StopRequest } from './parts';
import { References } from './references';
import type { ShownRow } from './shown-row';
import { configuredFormat, formatOf } from './view';

export interface NewValue {
  /** An expression. */
  value: string;
  hex?: boolean;
}

function destinationOf({ name, source }: Row): Destination {
  if (source.kind === 'entry') return destinationOf({ ...source.value, name });
  if (source.kind === 'failed') throw source.failure;
  if (source.kind === 'property')
    return { kind: 'property', getter: source.getter, receiver: source.receiver, args: [] };
  if (source.kind !== 'stored' || source.isReadOnly) throw readOnlyRow(name);
  return { kind: 'variable', variable: source.value, field: source.field };
}

const assigned = (
  { parts, stop, request }: StopRequest,
  scope: Scope,
  target: AssignmentTarget,
  value: string,
): Answer =>
  requireAnswer(evaluate(parseTyped(value), policies.assignment(target), contextAt(parts, stop, scope, request)));

export function setVariable(at: StopRequest, args: NewValue & { reference: number; name: string }): ShownRow {
  const { reference, name, value, hex } = args;
  return announcingChanges(at, () => {
    const { scope, format } = References.of(at.stop).container(reference);
    const inspector = new Inspector(at, { scope, format: hex ? { ...format, hex } : format });
    const row = inspector.find(reference, name);
    const answer = assigned(at, scope, { name, find: () => destinationOf(row) }, value);
    return inspector.show(storedRow(name, answer.value, row.path));
  });
}

export function setExpression(at: StopRequest, args: NewValue & { expression: string; frameId?: number }): ShownRow {
  const { expression, frameId, value, hex } = args;
  return announcingChanges(at, () => {
    const scope = at.stop.scope(frameId);
    const target = parseTyped(expression);
    const answer = assigned(at, scope, target, value);
    const format = { ...configuredFormat(at.parts.settings), ...formatOf(target.format), ...(hex && { hex }) };
    return new Inspector(at, { scope, format }).show(storedRow(expression, answer.value, answer.path));
  });
}
