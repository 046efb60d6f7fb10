// What metadata tells of the methods, parameters and events of reflection.
import type { Address } from '../../../target/memory';
import { allInterfaces } from '../../../target/types/assignability';
import { baseDefinition, resolveVirtual } from '../../../target/types/dispatch';
import { isComplete, Method, namedPart } from '../../../target/types/type';
import { signatureName } from '../member-text';
import { reflectedMethod, reflectedMethods } from '../reflected-members';
import { asAddress, type Slot } from '../slots';
import { word } from '../storage';
import type { Call, Intrinsic, Intrinsics } from './call';
import { declaredType, ofAnyMember, ofMember } from './members';

function ofMethod(answer: (method: Method, call: Call) => Slot | boolean | undefined): Intrinsic {
  return ofMember((member, call) => (member.kind === 'method' ? answer(member.method, call) : undefined));
}

const ofAnyMethod: Intrinsics[string] = {
  ...ofAnyMember,
  get_Attributes: ofMethod(({ definition }) => definition.flags),
  GetMethodImplementationFlags: ofMethod(({ definition }) => definition.implFlags),
  get_ContainsGenericParameters: ofMethod(({ owner, methodArgs }) => ![owner, ...methodArgs].every(isComplete)),
};

const genericArguments = ofMethod(({ methodArgs }, call) => {
  const { objects, types } = call.machine;
  const args = methodArgs.map((arg) => call.typeObject(arg));
  return BigInt(objects.vectorOf(types.core('System.Type'), args));
});

/** The method in a field of `this`. */
function methodIn({ machine }: Call, object: Address, field: string): Method | undefined {
  const member = machine.members.at(machine.objects.field(object, field));
  return member?.kind === 'method' ? member.method : undefined;
}

/** A result has the position -1, and no name. */
function ofParameter(answer: (method: Method, position: number) => string | undefined): Intrinsic {
  return (call) => {
    const { heap, objects } = call.machine;
    const method = methodIn(call, call.address(0), 'MemberImpl');
    const position = heap.loadInt(objects.fieldAddress(call.address(0), 'PositionImpl'), 0);
    const text = method && answer(method, position);
    return text === undefined ? call.interpret() : call.string(text);
  };
}

const parameterText = ofParameter(({ parameterTypes, definition }, position) => {
  const [type, name] = [parameterTypes[position], definition.parameters[position]?.name];
  return type && name && `${signatureName(type)} ${name}`;
});

const eventText: Intrinsic = (call) => {
  const { machine } = call;
  const [handler] = methodIn(call, call.address(0), 'm_addMethod')?.parameterTypes ?? [];
  if (!handler) return call.interpret();
  const name = machine.evaluate(machine.routine(call.routine.method.owner, 'get_Name', 0), [call.slot(0)]);
  return call.string(`${signatureName(handler)} ${machine.objects.text(asAddress(name))}`);
};

/** `Type.GetMethod`, where there is no choice to make: among those without parameters, or of the only one by its name. */
const namedMethod: Intrinsic = (call) => {
  const { objects } = call.machine;
  const type = call.type(0);
  // After the name and the flags come a binder, a calling convention, the parameters' types and their modifiers.
  const [binder, parameters] = [call.slot(-4), call.address(-2)];
  const isSimple = call.args.length === 7 && binder === 0n && (parameters === 0 || objects.length(parameters) === 0);
  if (!isSimple || type.kind !== 'named' || !isComplete(type) || call.text(1).includes('.')) return call.interpret();
  const named = reflectedMethods(type, call.text(1), call.number(2));
  const candidates = parameters === 0 ? named : named.filter(({ parameterTypes }) => parameterTypes.length === 0);
  const isAlike = ({ definition: { signature } }: Method): boolean =>
    signature.parameters.length + signature.genericArity === 0;
  const [nearest] = candidates;
  if (
    !nearest ||
    (candidates.length > 1 && !candidates.every(isAlike)) ||
    nearest.definition.signature.genericArity > 0
  )
    return call.interpret();
  return standIn(call, nearest, type);
};

const standIn = ({ machine }: Call, method: Method, reflectedType = method.owner): Slot => {
  // A stand-in for a generic method is for its definition.
  const { methodArgs } = machine.types.method(method.module, method.definition);
  return BigInt(
    machine.members.objectFor(reflectedMethod(new Method(method.owner, method.definition, methodArgs)), reflectedType),
  );
};

const firstInSlot = ofMethod((method, call) => {
  const { definition, owner } = method;
  const isItsOwn = !definition.isVirtual || definition.isStatic || owner.definition.isInterface;
  return isItsOwn ? call.slot(0) : standIn(call, baseDefinition(call.machine.types, method));
});

/** Mocking libraries ask for it to tell whether a call is one that was set up. */
const interfaceMap: Intrinsic = (call) => {
  const { types, objects, typeObjects, target } = call.machine;
  const [type, face] = [0, 1].map((index) =>
    typeObjects.isRuntimeType(call.address(index)) ? namedPart(call.type(index)) : undefined,
  );
  if (!type || !face || type.definition.isInterface || !allInterfaces(type).has(face)) return call.interpret();
  const declared = face.definition.methods.filter(({ isVirtual }) => isVirtual).map((each) => new Method(face, each));
  const implementing = declared.map((method) => resolveVirtual(types, method, type));
  const listOf = (items: Slot[]): Slot => BigInt(objects.vectorOf(types.core('System.Reflection.MethodInfo'), items));
  const fields = {
    TargetType: call.slot(0),
    InterfaceType: call.slot(1),
    InterfaceMethods: listOf(declared.map((method) => standIn(call, method))),
    TargetMethods: listOf(
      implementing.map((method) => standIn(call, method, method.owner.definition.isInterface ? method.owner : type)),
    ),
  };
  const mapping = types.core('System.Reflection.InterfaceMapping');
  const bytes = Buffer.alloc(target.layouts.sizeOf(mapping));
  for (const field of mapping.fields)
    word.write(bytes, target.layouts.offsetOf(field), fields[field.name as keyof typeof fields]);
  return bytes;
};

/** Only the runtime can make `ParameterInfo` objects. */
const noParameters = ofMethod(({ parameterTypes }, { machine: { objects, types } }) =>
  parameterTypes.length > 0 ? undefined : BigInt(objects.vector(types.core('System.Reflection.ParameterInfo'), 0)),
);

export const methods: Intrinsics = {
  'System.RuntimeType': { GetMethodImpl: namedMethod, GetInterfaceMap: interfaceMap },
  'System.Reflection.RuntimeConstructorInfo': ofAnyMethod,
  'System.Reflection.RuntimeMethodInfo': {
    ...ofAnyMethod,
    get_ReturnType: declaredType,
    get_IsGenericMethod: ofMethod(({ methodArgs }) => methodArgs.length > 0),
    get_IsGenericMethodDefinition: ofMethod(({ methodArgs }) => methodArgs[0]?.kind === 'opaque'),
    get_GenericParameterCount: ofMethod(({ methodArgs }) => methodArgs.length),
    GetGenericArguments: genericArguments,
    GetBaseDefinition: firstInSlot,
    GetParameters: noParameters,
  },
  'System.Reflection.RuntimeParameterInfo': {
    get_Name: ofParameter(({ definition }, position) => definition.parameters[position]?.name),
  },
  'System.Reflection.ParameterInfo': {
    ToString: (call) =>
      call.typeOf(0) === call.machine.types.core('System.Reflection.RuntimeParameterInfo')
        ? parameterText(call)
        : call.interpret(),
  },
  'System.Reflection.RuntimeEventInfo': { ToString: eventText },
};
