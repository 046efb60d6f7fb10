import {
  arrayTypeMismatch,
  keptByOptimizedCode,
  noSetter,
  notAssignable,
  notInProgram,
} from '../../../errors/assignment';
import { attempt } from '../../../errors/failure';
import type { Destination } from '../../../expressions/assignment';
import { isInstanceOf } from '../../../target/types/assignability';
import { resolveVirtual } from '../../../target/types/dispatch';
import { typeName } from '../../../target/types/names';
import { isReferenceType, Method } from '../../../target/types/type';
import { isBlockAddress } from '../../../values/blocks';
import type { Scope } from '../../../values/scope';
import type { Value } from '../../../values/value';
import { addressInProgram } from '../../func-eval/argument';
import type { FuncEvalInvoker } from '../../func-eval/invoker';

const generatedAttribute = 'System.Runtime.CompilerServices.CompilerGeneratedAttribute';

/** Changes the program. `name` is what the user calls the destination. */
export function store(
  destination: Destination,
  value: Value,
  name: string,
  scope: Scope,
  funcEval: FuncEvalInvoker,
): void {
  if (destination.kind === 'variable') {
    const { field } = destination;
    // A static constructor that ran later would undo the assignment.
    if (field?.definition.isStatic && !attempt(() => destination.variable.place.location))
      funcEval.initialise(field.owner);
    if (addressInProgram(destination.variable) === undefined) {
      const isOptimized = scope.position.frame?.hasFixedHomes === false && !destination.variable.place.holder;
      throw isOptimized ? keptByOptimizedCode(name) : notInProgram(name);
    }
    if (destination.array) requireFit(destination.array, value, scope);
    return funcEval.store(destination.variable, value);
  }
  const { getter, receiver, args, isBase } = destination;
  const setter = setterOf(getter, name);
  if (receiver && !isInProgram(receiver)) throw notInProgram(name);
  const self = receiver?.actual;
  const meant = self && !isBase ? resolveVirtual(scope.target.types, setter, self.type) : setter;
  // That needs no func-eval, and so works after a pause too.
  const field = backingField(meant, self, scope);
  if (field && attempt(() => addressInProgram(field)) !== undefined) funcEval.store(field, value);
  else funcEval.invoke(setter, receiver, [...args, value], isBase);
}

/** A `string[]` can be held as an `object[]`, and must still get only strings. */
function requireFit(array: Value, value: Value, { target }: Scope): void {
  const { type } = array.actual;
  if (type.kind !== 'array' || !isReferenceType(type.element) || value.isNull) return;
  const given = value.actual.type;
  if (!isInstanceOf(target.types, given, type.element)) throw arrayTypeMismatch(typeName(type), typeName(given));
}

const isInProgram = (receiver: Value): boolean =>
  isReferenceType(receiver.type) ? !isBlockAddress(receiver.objectAddress) : addressInProgram(receiver) !== undefined;

/** An override need not repeat the accessor that it leaves as it is. */
function setterOf(getter: Method, name: string): Method {
  const { owner, definition } = getter;
  const property = owner.definition.properties.find((each) => each.getter === definition);
  if (!property) throw notAssignable(name);
  if (property.setter) return new Method(owner, property.setter);
  const wanted = [...getter.parameterTypes, getter.returnType];
  const bases = definition.isVirtual && !definition.isNewSlot ? owner.lineage.slice(1) : [];
  const inherited = bases
    .flatMap((base) =>
      base.definition.properties.flatMap((each) =>
        each.name === property.name && each.setter ? [new Method(base, each.setter)] : [],
      ),
    )
    .find(
      ({ parameterTypes: types }) => types.length === wanted.length && types.every((type, at) => type === wanted[at]),
    );
  if (!inherited) throw noSetter(name);
  return inherited;
}

/** The field that an automatic setter writes. */
function backingField({ owner, definition, module }: Method, self: Value | undefined, scope: Scope): Value | undefined {
  if (!module.metadata.attribute(definition.token, generatedAttribute)) return undefined;
  const property = owner.definition.properties.find((each) => each.setter === definition);
  const field = owner.fields.find(({ name }) => name === `<${property?.name}>k__BackingField`);
  return field && (self ? self.fieldOf(field) : scope.staticField(field));
}
