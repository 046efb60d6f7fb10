import { gaveNoResult } from '../../errors/display';
import { attempt } from '../../errors/failure';
import { Field, type NamedType } from '../../target/types/type';
import type { Invoker } from '../invoker';
import { declaredNames, nameTuples } from '../tuple-names';
import type { Value } from '../value';
import { type Member, membersOf } from './members';
import { Path } from './path';
import { groupRow, failedRow, type Property, type Row, type Source } from './row';
import { memberDisplay } from './text';
import type { View } from './view';

export const visibleMembers = (type: NamedType, isStatic: boolean, { format, scope }: View): Member[] =>
  membersOf(type, scope.target.types).filter(
    (member) => member.isStatic === isStatic && (format.hidden || member.browsing !== 'never'),
  );

function sourceOf({ storage }: Member, receiver: Value | undefined, { scope }: View): Source {
  if (!(storage instanceof Field)) return { kind: 'property', ...storage, receiver };
  const value = receiver ? receiver.fieldOf(storage) : scope.staticField(storage);
  return { kind: 'stored', value, field: storage, isReadOnly: storage.definition.isLiteral };
}

/** `path` leads to the receiver by its runtime type. A static member has neither. */
export function memberRow(member: Member, receiver: Value | undefined, path: Path | undefined, view: View): Row {
  const { label, name, owner, through } = member;
  const holder = receiver ? (through ? path?.cast(through) : path) : Path.ofType(owner);
  const display = member.display && !view.format.raw ? { advice: member.display, receiver } : undefined;
  try {
    const shownName = (display && memberDisplay(display, view, 'Name')) ?? label;
    return { name: shownName, path: holder?.member(name), display, source: sourceOf(member, receiver, view) };
  } catch (error) {
    return failedRow(label, error);
  }
}

/** The `Static members` row, if the type has any. */
export function staticRows(type: NamedType, view: View): Row[] {
  const members = visibleMembers(type, true, view);
  const open = (later: View) => ({ named: members.map((member) => memberRow(member, undefined, undefined, later)) });
  return members.length > 0 ? [groupRow('Static members', { open })] : [];
}

/** What the getter gives, with the names that its declaration has for tuples. */
export function propertyValue({ definition, getter, receiver }: Property, invoker: Invoker): Value {
  const result = invoker.invoke(getter, receiver, []);
  if (!result) throw gaveNoResult(getter.definition.name);
  const declared = declaredNames(getter.module, definition?.token);
  const ofOwner = getter.owner === receiver?.type ? receiver.tupleNames : undefined;
  const names = attempt(() => nameTuples(getter.returnType, getter.definition.signature.returnType, declared, ofOwner));
  return names ? result.at(result.type, result.place, names) : result;
}
