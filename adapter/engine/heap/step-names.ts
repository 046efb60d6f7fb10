// Hops in the program's own words: a collection's arrays and nodes become an index or a key, and the fields of a closure
// or a state machine the variables that they stand for.
import { attempt } from '../../errors/failure';
import { heapNotes } from '../../errors/heap';
import { isGeneratedType, sourceFieldName, stateMachineOfType } from '../../target/generated-names';
import { roleOf } from '../../target/generated-variables';
import type { Address } from '../../target/memory';
import { methodName } from '../../target/method-names';
import { instanceFields } from '../../target/types/fields';
import { spelledName } from '../../target/types/names';
import { type Field, Method, type NamedType, namedPart, type Type } from '../../target/types/type';
import { collectionOf } from '../../values/display/collections/known';
import { valueText } from '../../values/display/text';
import type { View } from '../../values/display/view';
import type { Hop, Member } from './hops';

export interface Step {
  readonly name: string;
  /** What it leads to. */
  readonly object: Address;
}

const mostItemsSearched = 20_000;
const longestKey = 60;

const isOfCollections = (type: Type | undefined): boolean =>
  type?.kind === 'named' && /^System\.Collections\.|^<>z__ReadOnly/.test(type.fullName);

/** The fields of a wrapper, such as `Nullable` or `ImmutableArray`, say nothing. */
export const memberPath = (members: readonly Member[]): string =>
  members
    .filter(
      ({ field: { owner } }) => !owner.nullableOf && owner.fullName !== 'System.Collections.Immutable.ImmutableArray`1',
    )
    .map(({ field }) => `.${sourceFieldName(field.name)}`)
    .join('');

/** The method in whose source the variables of a closure or a state machine were declared. */
function methodBehind(type: NamedType, { scope: { target } }: View): string {
  const { module, definition, args } = type;
  const kickoff = stateMachineOfType(module, definition)?.kickoff;
  if (kickoff) return methodName(target.types.method(module, kickoff, args), 'bare');
  const inner = definition.methods.find(({ name }) => name.startsWith('<') || name.startsWith('_Lambda'));
  return inner ? methodName(new Method(type, inner), 'bare').replace(/\.[^.]+$/, '') : spelledName(type, 'bare');
}

/** Nothing for what only the compiler or the runtime would know, and the next step makes plain. */
function nameOfField(members: readonly Member[], type: Type, view: View): string | undefined {
  const variableAt = members.findLastIndex(({ field }) => isGeneratedType(field.owner.definition));
  const variable = members[variableAt]?.field;
  if (variable) {
    const role = roleOf(variable.name.replace(/^<>3__/, ''));
    const method = methodBehind(variable.owner, view);
    if (!role) return variable.name.startsWith('<>u__') ? heapNotes.awaitedBy(method) : heapNotes.temporaryOf(method);
    if (role.kind !== 'variable' && role.kind !== 'receiver') return undefined;
    return heapNotes.variableIn(
      (role.kind === 'receiver' ? 'this' : role.name) + memberPath(members.slice(variableAt + 1)),
      method,
    );
  }
  const [first] = members;
  if (!first) return heapNotes.fieldOf(spelledName(type, 'short'));
  const { owner, name } = first.field;
  if (owner.isCore && name === 'StateMachine' && members.length === 1) return undefined;
  if (owner.isCore && /^System\.(Multicast)?Delegate$/.test(owner.fullName))
    return name === '_target' ? 'Target' : undefined;
  const isBox = namedPart(type)?.fullName.includes('+AsyncStateMachineBox');
  return spelledName(isBox ? owner : type, isBox ? 'bare' : 'short') + memberPath(members);
}

function nameOf({ type, slot, index, members }: Hop, view: View): string | undefined {
  if (slot === undefined) return heapNotes.dependent;
  if (index === undefined) return type ? nameOfField(members, type, view) : heapNotes.fieldOf('?');
  const isOfDelegates = members[0]?.field.owner.fullName === 'System.Delegate+Wrapper';
  return `[${index}]${isOfDelegates ? '' : memberPath(members)}`;
}

const isItem = ({ definition: { type } }: Field): boolean =>
  type.kind === 'typeParameter' || (type.kind === 'primitive' && type.name === 'object');

const isInside = (element: Type): boolean =>
  isOfCollections(element) && namedPart(element)?.definition.enclosing !== undefined;

/** Whether the hop leaves a collection's own arrays and nodes for one of its items. */
function reachesItem({ type, members }: Hop): boolean {
  if (type?.kind === 'array' && !isInside(type.element)) return true;
  return members.some(({ field }) => isOfCollections(field.owner) && isItem(field) && !/sync/i.test(field.name));
}

function nameByKey({ members }: Hop, view: View): string | undefined {
  const keyOf = (owner: NamedType): Field | undefined =>
    instanceFields(owner).find(({ name }) => /^_?key$/i.test(name));
  const at = members.findIndex(({ field }) => isOfCollections(field.owner) && keyOf(field.owner) && isItem(field));
  const entry = members[at];
  const key = entry && keyOf(entry.field.owner);
  if (!entry || !key) return undefined;
  const rest = memberPath(members.slice(at + 1));
  if (entry.field === key) return heapNotes.aKey + rest;
  const text = valueText(entry.owner.fieldOf(key).actual, view);
  return `[${text.length > longestKey ? `${text.slice(0, longestKey)}…` : text}]${rest}`;
}

/** The position is that in the variables view, which need not be the one in the collection's array. */
function nameByPosition(first: Hop, { slot = 0 as Address, index = 0, members }: Hop, view: View): string {
  const { overlay } = view.scope;
  const items = collectionOf(overlay.reference(overlay.target.types.primitive('object'), first.holder));
  const isThere = (position: number): boolean | undefined =>
    attempt(() => {
      const { place, type } = items?.at(position).value ?? overlay.null();
      return place.address <= slot && slot < place.address + overlay.sizeOf(type);
    });
  const searched = Array.from({ length: Math.min(items?.count ?? 0, mostItemsSearched) }, (_, position) => position);
  const position = [...(index < (items?.count ?? 0) ? [index] : []), ...searched].find(isThere);
  const rest = memberPath(
    members.slice(members.findIndex(({ field }) => isOfCollections(field.owner) && isItem(field)) + 1),
  );
  return (position === undefined ? heapNotes.anItem : `[${position}]`) + rest;
}

/** The index of the hop that reaches an item, if a collection starts at `start`. */
function endOfCollection(hops: readonly Hop[], start: number): number | undefined {
  if (!isOfCollections(hops[start]?.members[0]?.field.owner) || hops[start]?.index !== undefined) return undefined;
  for (let at = start, hop; (hop = hops[at]); at++) {
    const isOwn = hop.type?.kind === 'array' || isOfCollections(hop.members[0]?.field.owner);
    if (!isOwn || hop.slot === undefined) return undefined;
    if (reachesItem(hop)) return at;
  }
  return undefined;
}

/** `variableOfCall` names a reference in a runtime-async call's continuation, which has no fields for its variables. */
export function stepsOf(hops: readonly Hop[], view: View, variableOfCall: (hop: Hop) => string | undefined): Step[] {
  const steps: Step[] = [];
  for (let at = 0, hop; (hop = hops[at]); at++) {
    const end = endOfCollection(hops, at);
    const last = end === undefined ? undefined : hops[end];
    if (end !== undefined && last) {
      steps.push({ name: attempt(() => nameByKey(last, view)) ?? nameByPosition(hop, last, view), object: last.to });
      at = end;
      continue;
    }
    if (hop.skipped) steps.push({ name: heapNotes.skipped(hop.skipped), object: hop.holder });
    const isLast = at === hops.length - 1;
    const name =
      variableOfCall(hop) ??
      nameOf(hop, view) ??
      (isLast && hop.type ? spelledName(hop.type, 'short') + memberPath(hop.members) : undefined);
    if (name !== undefined) steps.push({ name: hop.times > 1 ? `${name} × ${hop.times}` : name, object: hop.to });
  }
  return steps;
}
