// The rows under a value. For an object, the first of these that it has: its author's `DebuggerTypeProxy`, the items of
// a known collection, the parts of a well-known form, the framework's proxy, the fields of an F# union's case, the
// results of a LINQ query, its members. All but the last come with a `Raw View` of the members.
import { attempt } from '../../errors/failure';
import { Thrown, Unfinished } from '../../errors/interpreter';
import { type NamedType, namedPart } from '../../target/types/type';
import { scalarName, type Value } from '../value';
import { type Advice, adviceFor } from './attributes';
import { isFixedBuffer } from './collections/arrays';
import type { Collection } from './collections/collection';
import { collectionOf } from './collections/known';
import { unionRows } from './fsharp';
import { itemRows } from './item-rows';
import { formOf, isWellKnown } from './known/forms';
import { memberRow, propertyValue, staticRows, visibleMembers } from './member-rows';
import type { Member } from './members';
import type { Path } from './path';
import { makeProxy } from './proxies';
import { resultsOf } from './results';
import { type Branch, type Children, type Row, storedRow } from './row';
import { isLinqOperator, sequenceInterface } from './sequences';
import { isRecordToString, ownToString } from './to-string';
import type { View } from './view';

/** An object or a struct by its runtime type, and the expression for it. */
interface Subject {
  readonly value: Value;
  readonly type: NamedType;
  readonly path: Path | undefined;
  /** How many members that are `RootHidden` it lies under. They may form a cycle. */
  readonly depth: number;
}

const deepestHiding = 4;

/** Nothing for a value that has no parts. */
export function branchOf(declared: Value, path: Path | undefined, view: View, depth = 0): Branch | undefined {
  const value = declared.actual;
  if (value.isNull || scalarName(value.type)) return undefined;
  if (value.type.kind === 'pointer') return pointerBranch(value, path);
  const isExact = value.type === (declared.type.kind === 'byref' ? declared.type.target : declared.type);
  const own = isExact ? path : path?.cast(value.type);
  const type = namedPart(value.type);
  if (!type || isFixedBuffer(type)) {
    const items = collectionOf(value);
    return items?.count ? itemsBranch(items, own, () => []) : undefined;
  }
  if (type.primitive === 'string' || formOf(type)?.isAtom) return undefined;
  const hasValue = type.nullableOf && value.findField('hasValue');
  if (!hasValue) return objectBranch({ value, type, path: own, depth }, view);
  return hasValue.scalar() ? branchOf(value.field('value'), own?.member('Value'), view, depth) : undefined;
}

function pointerBranch(pointer: Value, path: Path | undefined): Branch | undefined {
  const referent = pointer.dereference();
  if (namedPart(referent.type)?.primitive === 'void') return undefined;
  const own = path?.dereference();
  return { open: () => ({ named: [storedRow(own?.text ?? '*', referent, own)] }) };
}

function itemsBranch(
  items: Collection,
  path: Path | undefined,
  named: (view: View) => readonly Row[],
  view?: View,
): Branch {
  return {
    counts: { items: items.count, named: view ? named(view).length : 0 },
    open: (later) => ({ items: itemRows(items, path, later), named: named(later) }),
  };
}

function objectBranch(subject: Subject, view: View): Branch | undefined {
  const { value, type, path } = subject;
  if (view.format.raw) return rawBranch(subject);
  const advice = adviceFor('DebuggerTypeProxy', type, view.scope.target);
  const isAuthored = advice && !isWellKnown(advice.owner, advice.module);
  const items = isAuthored ? undefined : collectionOf(value);
  if (items?.isAlsoObject) return itemsBranch(items, path, (later) => ownChildren(subject, later).named, view);
  if (items) return itemsBranch(items, path, (later) => [...subclassRows(subject, later), rawViewRow(subject)], view);
  const isEmpty = !advice && [false, true].every((isStatic) => visibleMembers(type, isStatic, view).length === 0);
  if (isEmpty && !sequenceInterface(type, view.scope.target.types)) return undefined;
  return {
    open: (later) =>
      (isAuthored ? undefined : formChildren(subject, later)) ??
      (advice && proxyChildren(subject, advice, later)) ??
      unionChildren(subject, later) ??
      queryChildren(subject, later) ??
      ownChildren(subject, later),
  };
}

function unionChildren(subject: Subject, view: View): Children | undefined {
  const fields = unionRows(subject.value, subject.type, subject.path, view);
  return fields && { named: [...fields, rawViewRow(subject)] };
}

/** A tuple or a pair is nothing but its parts. */
function formChildren(subject: Subject, view: View): Children | undefined {
  const { value, type, path } = subject;
  const parts = attempt(() => formOf(type)?.parts?.(value, path, view));
  return parts && { named: type.isValueType ? parts : [...parts, ...subclassRows(subject, view), rawViewRow(subject)] };
}

function proxyChildren(subject: Subject, advice: Advice, view: View): Children | undefined {
  const value = view.isSpent() ? undefined : makeProxy(subject.value, advice, view)?.actual;
  const type = value && namedPart(value.type);
  if (!type) return undefined;
  // A private member with a `DebuggerBrowsable` is meant to be shown, as the items of a `JsonObject` are.
  const members = visibleMembers(type, false, view).filter(
    ({ isPublic, browsing }) => isPublic || browsing !== undefined || view.format.hidden,
  );
  const proxy = { value, type, path: subject.path?.wrappedIn(type), depth: subject.depth };
  const { items, named } = memberChildren(proxy, members, view);
  return { items, named: [...named, rawViewRow(subject)] };
}

/** What the user's class adds to the well-known one that it derives from. */
function subclassRows({ value, type, path }: Subject, view: View): Row[] {
  if (type.isValueType || type.definition.name.startsWith('<')) return [];
  return visibleMembers(type, false, view)
    .filter(({ owner }) => !isWellKnown(owner))
    .map((member) => memberRow(member, value, path, view));
}

const rawViewRow = ({ value, path }: Subject): Row => ({
  name: 'Raw View',
  path: path?.formatted('raw'),
  source: { kind: 'raw', value, path },
});

function rawBranch({ value, type, path }: Subject): Branch {
  return {
    open(view) {
      const raw = { ...view, format: { ...view.format, raw: true } };
      const members = visibleMembers(type, false, view).map((member) => memberRow(member, value, path, raw));
      return { named: [...members, ...staticRows(type, view)] };
    },
  };
}

const resultsViewRow = ({ value, path }: Subject): Row => ({
  name: 'Results View',
  path: path?.formatted('results'),
  source: { kind: 'results', sequence: value, path },
});

/** The fields of a LINQ operator are its workings. Its items are listed at once, unless code has to run for them. */
function queryChildren(subject: Subject, view: View): Children | undefined {
  const { value, type, path } = subject;
  if (!isLinqOperator(type) || !sequenceInterface(type, view.scope.target.types)) return undefined;
  const results = view.isSpent() ? undefined : attempt(() => resultsOf(value, path, view.scope.invoker, view));
  const { items, named } = results?.open(view) ?? { named: [resultsViewRow(subject)] };
  return { items, named: [...named, rawViewRow(subject)] };
}

function ownChildren(subject: Subject, view: View): Children {
  const { type } = subject;
  const { items, named } = memberChildren(subject, visibleMembers(type, false, view), view);
  const results = sequenceInterface(type, view.scope.target.types) ? [resultsViewRow(subject)] : [];
  return { items, named: [...results, ...named, ...unfinishedToString(subject, view), ...staticRows(type, view)] };
}

/** A `ToString` that could not be interpreted is offered as a lazy row. */
function unfinishedToString({ value, type, path }: Subject, view: View): Row[] {
  const { target, invoker } = view.scope;
  const getter = ownToString(type, target.types);
  const hasOtherText = formOf(type) ?? adviceFor('DebuggerDisplay', type, target);
  if (!getter || hasOtherText || isRecordToString(getter) || view.format.withoutToString) return [];
  try {
    invoker.invoke(getter, value, []);
    return [];
  } catch (error) {
    if (!(error instanceof Unfinished || error instanceof Thrown)) throw error;
    return [
      { name: 'ToString()', path: path?.call('ToString'), source: { kind: 'property', getter, receiver: value } },
    ];
  }
}

/** A member that is `RootHidden` gives way to its own children. */
function memberChildren({ value, path, depth }: Subject, members: readonly Member[], view: View): Children {
  let items: Children['items'];
  const named = members.flatMap((member) => {
    const row = memberRow(member, value, path, view);
    const isHidden = member.browsing === 'rootHidden' && depth < deepestHiding && !view.isSpent();
    const inner = isHidden ? attempt(() => hiddenChildren(row, view, depth + 1)) : undefined;
    if (!inner || (inner.items && items)) return [row];
    items ??= inner.items;
    return inner.named.filter(({ source }) => source.kind !== 'raw' && source.kind !== 'group');
  });
  return { items, named };
}

function hiddenChildren({ source, path }: Row, view: View, depth: number): Children | undefined {
  if (source.kind !== 'stored' && source.kind !== 'property') return undefined;
  const value = source.kind === 'stored' ? source.value : propertyValue(source, view.scope.invoker);
  return branchOf(value, path, view, depth)?.open(view) ?? { named: [] };
}
