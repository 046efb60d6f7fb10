// What the runtime does for every object: its type, its copies, and handles to it.
import { needsRuntime } from '../../../errors/interpreter';
import { ObjectLayout, offsetAddress, pointerSize } from '../../../target/memory';
import { findMethod } from '../../../target/types/members';
import { holdsReferences, instanceFields } from '../../../target/types/fields';
import type { NamedType, Type } from '../../../target/types/type';
import { scalarName } from '../../value';
import { isZero, type Slot } from '../slots';
import { word } from '../storage';
import { type Call, doNothing, type Intrinsic, type Intrinsics } from './call';

function isBitwiseEquatable(type: Type): boolean {
  const name = scalarName(type);
  return name !== undefined && name !== 'float' && name !== 'double';
}

/** Field by field. The runtime compares the bytes instead only where that gives the same. */
const valueEquals: Intrinsic = (call) => {
  const { machine } = call;
  const { objects, heap, target, types } = machine;
  const type = call.typeOf(0);
  if (call.address(1) === 0 || call.typeOf(1) !== type || type.kind !== 'named') return false;
  const equals = machine.routine(types.primitive('object'), 'Equals', 2);
  return instanceFields(type).every((field) => {
    const offset = ObjectLayout.boxedValue + target.layouts.offsetOf(field);
    const storage = machine.storageOf(field.type);
    const boxes = [0, 1].map((index) =>
      objects.box(field.type, heap.load(storage, offsetAddress(call.address(index), offset))),
    );
    return !isZero(machine.evaluate(equals, boxes.map(BigInt)));
  });
};

function namedArgument(type: Type): NamedType {
  if (type.kind !== 'named' || type.definition.isAbstract) throw needsRuntime('creating an object by reflection');
  return type;
}

const createInstance: Intrinsic = (call) => {
  const { machine } = call;
  const isGeneric = call.routine.method.methodArgs.length > 0;
  if (!isGeneric && (call.args.length > 1 || !machine.typeObjects.isRuntimeType(call.address(0))))
    return call.interpret();
  const type = namedArgument(isGeneric ? call.genericArgument : call.type(0));
  const constructor = findMethod(type, '.ctor', 0);
  if (constructor ? !constructor.definition.isPublic : !type.isValueType) return call.interpret();
  const made = constructor
    ? machine.withoutThrowing(() => machine.construct(machine.routineOf(constructor), []))
    : machine.storageOf(type).zero;
  return isGeneric ? made : BigInt(machine.objects.box(type, made));
};

/** The framework's way to pick a generic class by what its arguments implement. */
const createWithArguments: Intrinsic = (call) => {
  const { machine } = call;
  const { module, definition } = namedArgument(call.type(0));
  const args = call.args.slice(1).map((_, index) => call.type(index + 1));
  return machine.construct(machine.routine(machine.types.named(module, definition, args), '.ctor', 0), []);
};

/** A handle is the address of a word that holds the reference. */
function allocateHandle(call: Call): bigint {
  const handle = call.machine.heap.allocate(pointerSize);
  call.machine.heap.store(word, handle, call.slot(0));
  return BigInt(handle);
}

const exchangeInHandle: Intrinsic = (call) => {
  const old = call.machine.heap.load(word, call.address(0));
  if (old === call.slot(2)) call.machine.heap.store(word, call.address(0), call.slot(1));
  return old;
};

const inHandle: Intrinsic = (call) => call.machine.heap.load(word, call.address(0));

/** The dependent follows the target. */
function allocateDependentHandle(call: Call): bigint {
  const { heap } = call.machine;
  const handle = heap.allocate(2 * pointerSize);
  heap.store(word, handle, call.slot(0));
  heap.store(word, offsetAddress(handle, pointerSize), call.slot(1));
  return BigInt(handle);
}

/** Where the program's own handles keep theirs, only the collector knows. */
function dependentOf(call: Call): Slot {
  const { heap, overlay } = call.machine;
  if (!overlay.owns(call.address(0))) throw needsRuntime(call.routine.name);
  return heap.load(word, offsetAddress(call.address(0), pointerSize));
}

const targetAndDependent: Intrinsic = (call) => {
  call.machine.heap.store(word, call.address(1), dependentOf(call));
  return inHandle(call);
};

const combineDelegates: Intrinsic = (call) =>
  BigInt(call.machine.delegates.combined(call.address(0), call.address(1), call.number(2)));

/** For two that have no target, the framework asks the runtime for their methods. */
const delegatesEqual: Intrinsic = (call) => {
  const [left, right] = [call.address(0), call.address(1)];
  const areAlike = right !== 0 && call.typeOf(0) === call.typeOf(1);
  return (areAlike && call.machine.delegates.haveOneStaticMethod(left, right)) || call.interpret();
};

export const objects: Intrinsics = {
  'System.Object': {
    '.ctor': doNothing,
    GetType: (call) => call.typeObject(call.typeOf(0)),
    MemberwiseClone: (call) => BigInt(call.machine.objects.clone(call.address(0))),
  },
  'System.ValueType': { Equals: valueEquals },
  'System.RuntimeTypeHandle': { CreateInstanceForAnotherGenericParameter: createWithArguments },
  'System.Activator': { CreateInstance: createInstance },
  'System.Runtime.CompilerServices.RuntimeHelpers': {
    GetMethodTable: (call) => BigInt(call.machine.typeObjects.handleFor(call.typeOf(0))),
    ObjectHasComponentSize: (call) =>
      call.typeOf(0).kind === 'array' || call.typeOf(0) === call.machine.types.primitive('string'),
    IsReferenceOrContainsReferences: (call) => holdsReferences(call.genericArgument),
    IsBitwiseEquatable: (call) => isBitwiseEquatable(call.genericArgument),
    IsKnownConstant: () => false,
    EnsureSufficientExecutionStack: doNothing,
    TryEnsureSufficientExecutionStack: () => true,
  },
  'System.Runtime.InteropServices.GCHandle': {
    InternalAlloc: allocateHandle,
    InternalFree: doNothing,
    InternalGet: inHandle,
    InternalSet: (call) => call.machine.heap.store(word, call.address(0), call.slot(1)),
    InternalCompareExchange: exchangeInHandle,
  },
  'System.Runtime.DependentHandle': {
    InternalAlloc: allocateDependentHandle,
    InternalInitialize: allocateDependentHandle,
    InternalGetTarget: inHandle,
    InternalGetDependent: dependentOf,
    InternalGetTargetAndDependent: targetAndDependent,
  },
  'System.GC': { KeepAlive: doNothing, SuppressFinalize: doNothing, ReRegisterForFinalize: doNothing },
  'System.Delegate': {
    InternalEqualTypes: (call) => call.typeOf(0) === call.typeOf(1),
    NewMulticastDelegate: combineDelegates,
    Equals: delegatesEqual,
  },
  'System.MulticastDelegate': { NewMulticastDelegate: combineDelegates },
};
