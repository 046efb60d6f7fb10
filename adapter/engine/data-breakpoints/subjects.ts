// What can be watched, from a value or from a name.
import { heapRegions } from '../../cordebug/heap';
import { cannotWatch } from '../../errors/data-breakpoints';
import { attempt } from '../../errors/failure';
import { returnedField } from '../../expressions/binding/getters';
import type { Destination } from '../../expressions/assignment';
import { type Address, offsetAddress, pointerSize } from '../../target/memory';
import type { Target } from '../../target/target';
import { isThreadStatic } from '../../target/statics';
import { resolveVirtual } from '../../target/types/dispatch';
import { instanceFields, isComposite } from '../../target/types/fields';
import type { Layouts } from '../../target/types/layouts';
import { type Field, isReferenceType, type Method, namedPart, type Type } from '../../target/types/type';
import { isBlockAddress } from '../../values/blocks';
import type { Scope } from '../../values/scope';
import { decimalConstant } from '../../values/static-value';
import type { Value } from '../../values/value';
import type { FieldPath } from './cell';

export const generatedAttribute = 'System.Runtime.CompilerServices.CompilerGeneratedAttribute';

/** One variable: in the object at this address, or else static. */
export interface Variable {
  readonly path: FieldPath;
  readonly object: Address | undefined;
}

/** The field that a property is stored in: the compiler's, or the one that its getter does nothing but return. */
export function storageOf(getter: Method): Field | undefined {
  const name = getter.definition.name.replace(/(^|\.)get_/, '$1');
  const isGenerated = getter.module.metadata.attribute(getter.definition.token, generatedAttribute) !== undefined;
  // Those of C#, of F# and of Visual Basic.
  const names = [`<${name}>k__BackingField`, `${name}@`, ...(isGenerated ? [`_${name}`] : [])];
  return getter.owner.fields.find((field) => names.includes(field.name)) ?? returnedField(getter);
}

export function requireWatchable({ layouts }: Target, field: Field, name: string): void {
  const { definition, owner } = field;
  if (definition.isLiteral || decimalConstant(field)) throw cannotWatch.constant(name);
  if (owner.module.isEmitted) throw cannotWatch.emitted(name);
  if (definition.isStatic && isThreadStatic(field)) throw cannotWatch.threadStatic(name);
  if (!definition.isStatic && layouts.isAdded(field)) throw cannotWatch.added(name);
}

/** The fields of structs that lead to a value of this type, so far into the field. */
function pathInto(layouts: Layouts, field: Field, offset: number, type: Type): FieldPath | undefined {
  if (offset === 0 && field.type === type) return [field];
  if (!isComposite(field.type) || offset < 0 || offset >= layouts.sizeOf(field.type)) return undefined;
  const inner = pathAmong(layouts, instanceFields(field.type), offset, type);
  return inner && [field, ...inner];
}

function pathAmong(layouts: Layouts, fields: Field[], offset: number, type: Type): FieldPath | undefined {
  return fields
    .map((field) => attempt(() => pathInto(layouts, field, offset - layouts.offsetOf(field), type)))
    .find(Boolean);
}

/** In bytes: how far into its object a `ref` is traced back. */
const widestObject = 4096;

/** The object that has a field of this type at the address. No field holds the id of a type, as an object's first word does. */
function objectAround({ process, memory, layouts }: Target, address: Address, type: Type): Address | undefined {
  const region = heapRegions(process).find(({ start, end }) => start <= address && address < end);
  const reach = region ? Math.min(widestObject, address - region.start) : 0;
  for (let distance = (address % pointerSize) + pointerSize; distance <= reach; distance += pointerSize) {
    const object = offsetAddress(address, -distance);
    const owner = attempt(() => memory.typeAt(object));
    if (!owner) continue;
    const fields = namedPart(owner)?.lineage.flatMap(instanceFields) ?? [];
    const [outer] = (isReferenceType(owner) && pathAmong(layouts, fields, distance, type)) || [];
    // An optimized async method is moved into that box, and no store to its variables names the box.
    return outer && outer.name !== 'StateMachine' ? object : undefined;
  }
  return undefined;
}

export function variableAt(scope: Scope, { place, type }: Value, name: string): Variable {
  const { target } = scope;
  const { holder, inStatic } = place;
  if (inStatic) {
    requireWatchable(target, inStatic, name);
    const offset = inStatic.type === type ? 0 : place.address - scope.staticField(inStatic).place.address;
    const path = pathInto(target.layouts, inStatic, offset, type);
    if (!path) throw cannotWatch.element(name);
    return { path, object: undefined };
  }
  if (!holder) {
    const address = attempt(() => place.address);
    throw address === undefined || isBlockAddress(address) ? cannotWatch.computed(name) : cannotWatch.local(name);
  }
  const object = holder.isObject ? holder.place.referent().address : objectAround(target, place.address, type);
  if (object === undefined) throw cannotWatch.throughRef(name);
  if (isBlockAddress(object)) throw cannotWatch.computed(name);
  const owner = namedPart(target.memory.typeAt(object));
  if (owner?.isValueType) throw cannotWatch.boxed(name);
  const path = owner && pathAmong(target.layouts, owner.lineage.flatMap(instanceFields), place.address - object, type);
  if (!path) throw cannotWatch.element(name);
  requireWatchable(target, path[0], name);
  return { path, object };
}

export function variableOf(scope: Scope, destination: Destination, name: string): Variable {
  if (destination.kind === 'variable') {
    if (destination.field) requireWatchable(scope.target, destination.field, name);
    return variableAt(scope, destination.variable, name);
  }
  const { getter, args, isBase } = destination;
  const receiver = destination.receiver?.actual;
  if (args.length > 0) throw cannotWatch.element(name);
  const override = receiver && !isBase ? resolveVirtual(scope.target.types, getter, receiver.type) : getter;
  // A proxy passes the value on to the property that it overrides.
  const field = storageOf(override.module.isEmitted ? getter : override);
  if (!field) throw cannotWatch.computed(name);
  const variable = receiver && !field.definition.isStatic ? receiver.fieldOf(field) : scope.staticField(field);
  return variableOf(scope, { kind: 'variable', variable, field }, name);
}
