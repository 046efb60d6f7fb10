// The attributes of one class on a type or a member, made from metadata by running their constructors.
import { needsRuntime } from '../../../errors/interpreter';
import type { AttributeValue, CustomAttribute } from '../../../metadata/custom-attributes';
import type { Token } from '../../../metadata/tokens';
import { offsetAddress } from '../../../target/memory';
import { resolveMethod } from '../../../target/types/members';
import { Method, namedPart, type NamedType, type Type } from '../../../target/types/type';
import { scalarName } from '../../value';
import type { Machine } from '../machine';
import { definitionOf } from '../reflected-members';
import { asAddress, Real, type Slot } from '../slots';
import type { Call, Intrinsic, Intrinsics } from './call';

interface Use {
  readonly attribute: CustomAttribute;
  readonly constructor: Method;
}

/** Reflection makes up attributes of these classes from flags in metadata. */
const madeUp = /^System\.(Object|(Serializable|NonSerialized|Runtime\.InteropServices\.\w+)?Attribute)$/;

function usesOn(machine: Machine, owner: NamedType, token: Token, wanted: Type): Use[] {
  return owner.module.metadata
    .attributes(token)
    .map((attribute) => ({ attribute, constructor: resolveMethod(machine.types, attribute.constructorToken, owner) }))
    .filter(({ constructor }) => machine.objects.isAssignable(constructor.owner, wanted));
}

/** Nothing where the runtime is needed, as it is for inherited attributes. */
function usesAskedFor(call: Call): Use[] | undefined {
  const { machine } = call;
  const { typeObjects, members } = machine;
  if (call.args.length !== 3 || !typeObjects.isRuntimeType(call.address(1))) return undefined;
  const wanted = call.type(1);
  if (wanted.kind !== 'named' || madeUp.test(wanted.fullName) || !wanted.ancestor('System.Attribute')) return undefined;
  const inherits = call.number(2) !== 0;
  const member = members.at(call.address(0));
  if (member) {
    const { owner, name, kind } = member;
    // One that overrides another inherits from it, and goes by the same name.
    const bases = inherits && kind !== 'field' ? owner.lineage.slice(1) : [];
    const namesakes = bases.flatMap((base) =>
      base.definition[kind === 'method' ? 'methods' : 'properties']
        .filter((each) => each.name === name)
        .flatMap(({ token }) => usesOn(machine, base, token, wanted)),
    );
    return namesakes.length > 0 ? undefined : usesOn(machine, owner, definitionOf(member).token, wanted);
  }
  const type = typeObjects.isRuntimeType(call.address(0)) ? call.type(0) : undefined;
  if (type?.kind !== 'named') return undefined;
  const [own, ...inherited] = (inherits ? type.lineage : [type]).map((each) =>
    usesOn(machine, each, each.definition.token, wanted),
  );
  return inherited.flat().length > 0 ? undefined : own;
}

function slotFor(machine: Machine, type: Type, value: AttributeValue | undefined): Slot {
  const scalar = scalarName(type);
  if (value === null) return 0n;
  if (typeof value === 'string' && namedPart(type)?.primitive === 'string')
    return BigInt(machine.objects.string(value));
  if (!scalar || value === undefined || typeof value === 'object') throw needsRuntime("an attribute's argument");
  if (scalar === 'float' || scalar === 'double') return new Real(Number(value), scalar === 'float');
  return machine
    .storageOf(type)
    .fit(BigInt.asIntN(64, BigInt(typeof value === 'string' ? value.charCodeAt(0) : value)));
}

function assign(machine: Machine, object: Slot, type: NamedType, name: string, value: AttributeValue): void {
  for (const owner of type.lineage) {
    const setter = owner.definition.properties.find((property) => property.name === name)?.setter;
    const method = setter && new Method(owner, setter);
    const [parameter] = method?.parameterTypes ?? [];
    if (method && parameter)
      return void machine.callVirtual(machine.routineOf(method), [object, slotFor(machine, parameter, value)]);
  }
  const field = type.findField(name);
  if (!field) throw needsRuntime("an attribute's argument");
  const address = offsetAddress(asAddress(object), machine.target.layouts.offsetOf(field));
  machine.heap.store(machine.storageOf(field.type), address, slotFor(machine, field.type, value));
}

function create(machine: Machine, { attribute, constructor }: Use): Slot {
  const args = constructor.parameterTypes.map((type, index) => slotFor(machine, type, attribute.arguments[index]));
  const object = machine.construct(machine.routineOf(constructor), args);
  for (const [name, value] of attribute.named) assign(machine, object, constructor.owner, name, value);
  return object;
}

const getAll: Intrinsic = (call) => {
  const { machine } = call;
  const made = usesAskedFor(call)?.map((use) => machine.withoutThrowing(() => create(machine, use)));
  return made ? BigInt(machine.objects.vectorOf(call.type(1), made)) : call.interpret();
};

const isDefined: Intrinsic = (call) => {
  const uses = usesAskedFor(call);
  return uses ? uses.length > 0 : call.interpret();
};

const queries: Intrinsics[string] = { GetCustomAttributes: getAll, IsDefined: isDefined };

export const attributes: Intrinsics = {
  'System.Attribute': queries,
  'System.RuntimeType': queries,
  'System.Reflection.RuntimeFieldInfo': queries,
  'System.Reflection.RuntimeMethodInfo': queries,
  'System.Reflection.RuntimeConstructorInfo': queries,
  'System.Reflection.RuntimePropertyInfo': queries,
};
