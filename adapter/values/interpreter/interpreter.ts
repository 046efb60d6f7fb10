// The interpreter's entry point: values become slots, a machine runs the method in a child overlay, and the result is a
// value of that overlay. Its root runs the method again once the program has run, as objects may then have moved.
import { attempt, Failure } from '../../errors/failure';
import {
  Cancelled,
  changesProgram,
  dependsOn,
  interrupted,
  needsRuntime,
  Thrown,
  Unfinished,
  unknownCode,
  WouldOverflow,
} from '../../errors/interpreter';
import type { Frame } from '../../target/frame';
import type { Address } from '../../target/memory';
import { holdsReferences } from '../../target/types/fields';
import { typeName } from '../../target/types/names';
import { type Field, isReferenceType, type Method, type Type } from '../../target/types/type';
import type { Invoker } from '../invoker';
import type { Overlay } from '../overlay';
import { declaredNames, namesInField, nameTuples, type TupleNames } from '../tuple-names';
import { scalarName, type Value } from '../value';
import { type Allowance, Budget } from './budget';
import { Unwinding } from './execution';
import { Machine } from './machine';
import { Routine } from './routine';
import { asAddress, type Slot } from './slots';
import { StackBudget } from './stack-budget';
import { bytesOf } from './storage';

interface InterpreterOptions {
  /** Declines code that writes to the program's memory, for a caller whose user wants such writes to happen. */
  readonly declineWrites?: boolean;
  /** The same, except for what is written only to fill a cache. */
  readonly declineChanges?: boolean;
  /** The bytes of stack that the thread has left. With it, a recursion is followed as deep as the program's could go. */
  readonly stackRoom?: number;
  /** By default, a getter's. */
  readonly allowance?: Allowance;
}

interface Invocation {
  readonly operands: readonly Value[];
  readonly resultType: Type;
  readonly tupleNames?: TupleNames;
  /** Whether its writes will be read, so that what it allocates may be reached from more than its result. */
  readonly keepsWrites?: boolean;
  /** Whether `run` has seen to `requireLikeProgram`, as its result only holds what is wanted. */
  readonly isChecked?: boolean;
  readonly run: (machine: Machine) => Slot | undefined;
}

const fromReflection = 'an object that comes from reflection';

class Interpreter implements Invoker {
  constructor(
    private readonly overlay: Overlay,
    private readonly frame: Frame | undefined,
    private readonly options: InterpreterOptions,
  ) {}

  invoke(method: Method, receiver: Value | undefined, args: readonly Value[], exact = false): Value | undefined {
    const { returnType } = method;
    const result = this.carryOut({
      operands: receiver ? [receiver, ...args] : args,
      resultType: returnType,
      tupleNames: resultNames(method, receiver),
      run: (machine) => {
        const slots = argumentSlots(machine, method, args);
        if (!receiver) return machine.call(Routine.of(method), slots);
        const self = receiver.actual;
        if (isReferenceType(self.type)) machine.heap.nonNull(self.objectAddress);
        const routine = exact ? Routine.of(method) : Routine.of(method).on(machine.types, self.type);
        return machine.call(routine, [receiverSlot(machine, routine, receiver), ...slots]);
      },
    });
    if (returnType.kind === 'byref') return result.dereference();
    return returnType.kind === 'named' && returnType.primitive === 'void' ? undefined : result;
  }

  construct(constructor: Method, args: readonly Value[]): Value {
    return this.carryOut({
      operands: args,
      resultType: constructor.owner,
      run: (machine) => machine.construct(Routine.of(constructor), argumentSlots(machine, constructor, args)),
    });
  }

  initialised(field: Field): Value {
    return this.carryOut({
      operands: [],
      resultType: field.type,
      tupleNames: namesInField(field, undefined),
      run: (machine) => machine.heap.load(machine.storageOf(field.type), machine.statics.addressOf(field)),
    });
  }

  typeObject(type: Type): Value {
    return this.carryOut({
      operands: [],
      resultType: this.overlay.target.types.core('System.Type'),
      run: ({ typeObjects }) => BigInt(typeObjects.objectFor(type)),
    });
  }

  advance(method: Method, object: Value): { result: Value; object: Value } {
    const result = this.carryOut({
      operands: [object],
      resultType: method.returnType,
      keepsWrites: true,
      run: (machine) => machine.callVirtual(Routine.of(method), [BigInt(object.objectAddress)]),
    });
    const changed = this.overlay.homeOf(result).root(object.type, () => {
      result.place.read(0);
      return object.place.location;
    });
    return { result, object: changed };
  }

  carryOut(invocation: Invocation): Value {
    const [parent = this.overlay] = this.parentsOf(invocation.operands);
    const child = parent.child();
    const { resultType, tupleNames } = invocation;
    const result = child.root(resultType, () => ({ bytes: this.runIn(child, invocation) }), tupleNames);
    // The first run is now, so that a failure is the invocation's and not that of a later read.
    result.place.read(0);
    return result;
  }

  private parentsOf(operands: readonly Value[]): Overlay[] {
    return [
      ...new Set(operands.filter((operand) => !isCopied(operand)).map((operand) => this.overlay.homeOf(operand))),
    ];
  }

  private runIn(child: Overlay, { operands, resultType, keepsWrites, isChecked, run }: Invocation): Buffer {
    const { stackRoom, allowance } = this.options;
    const budget = stackRoom === undefined ? new Budget(allowance) : new StackBudget(stackRoom, allowance);
    const machine = new Machine(child, this.frame, budget);
    if (this.options.declineChanges) machine.followEffects();
    // An operand that is itself a result runs again here if it has to, before its writes are taken over.
    for (const operand of operands) operand.place.read(0);
    const parents = this.parentsOf(operands);
    if (parents.some(({ blocks }) => blocks !== child.blocks)) throw dependsOn('values of different frames');
    try {
      child.startFrom(parents);
      const slot = run(machine);
      if (this.isDeclined(machine)) throw changesProgram();
      if (slot === undefined) return Buffer.alloc(0);
      if (!isChecked) requireLikeProgram(machine, resultType, slot);
      if (scalarName(resultType) && !keepsWrites) machine.heap.releaseAll();
      return bytesOf(machine.storageOf(resultType), slot);
    } catch (error) {
      if (error instanceof Unwinding) throw this.thrown(machine, error.exception);
      machine.heap.releaseAll();
      const isVerdict = error instanceof Unfinished || error instanceof WouldOverflow || error instanceof Cancelled;
      if (!(error instanceof Failure) || isVerdict) throw error;
      // The stand-ins of reflection have no fields to read.
      throw machine.members.isInUse ? needsRuntime(fromReflection) : interrupted(error);
    }
  }

  private isDeclined({ overlay, effects }: Machine): boolean {
    const { declineWrites, declineChanges } = this.options;
    return (!!declineWrites && overlay.hasWritten) || (!!declineChanges && effects?.overall === 'change');
  }

  private thrown(thrower: Machine, exception: Address): Failure {
    if (this.isDeclined(thrower)) return changesProgram();
    const { overlay, types, objects } = thrower;
    const type = objects.typeOf(exception);
    const machine = new Machine(overlay, this.frame);
    const message = attempt(() => {
      try {
        const getter = machine.routine(types.core('System.Exception'), 'get_Message', 0);
        const text = asAddress(machine.evaluate(getter, [BigInt(exception)]));
        return text === 0 ? undefined : machine.objects.text(text);
      } catch (error) {
        throw error instanceof Unwinding ? unknownCode('Message') : error;
      }
    });
    return new Thrown<Value>(overlay.reference(type, exception), typeName(type), message);
  }
}

/** A value that refers to nothing mutable does not depend on the writes of its overlay. */
function isCopied({ type }: Value): boolean {
  return scalarName(type) !== undefined;
}

/** Declines a result that the program would have otherwise, as the interpreter has only stood in for a part of it. */
export function requireLikeProgram({ overlay, members, types }: Machine, type: Type, slot: Slot): void {
  if (isStandInAddress(overlay, type, slot)) throw dependsOn('where the runtime would put something');
  const isProgramObject = isReferenceType(type) && !overlay.owns(asAddress(slot));
  const mayHoldStandIns = members.isInUse && !isProgramObject && holdsReferences(type);
  if (mayHoldStandIns && type !== types.primitive('string')) throw needsRuntime(fromReflection);
}

/** Whether a pointer or a handle leads into the debugger's own memory, where the program would have another. */
function isStandInAddress(overlay: Overlay, type: Type, slot: Slot): boolean {
  const name = scalarName(type);
  const isPointer =
    type.kind === 'pointer' ||
    (type.kind === 'opaque' && type.shape === 'functionPointer') ||
    name === 'nint' ||
    name === 'nuint';
  if (!isPointer || !overlay.owns(asAddress(slot))) return false;
  return attempt(() => overlay.blocks.at(asAddress(slot))) !== undefined;
}

function resultNames(
  { module, definition, returnType, owner }: Method,
  receiver: Value | undefined,
): TupleNames | undefined {
  const signature = definition.signature.returnType;
  if (signature.kind === 'primitive') return undefined;
  const property = definition.owner.properties.find(({ name }) => `get_${name}` === definition.name);
  const ofOwner = receiver?.type === owner ? receiver.tupleNames : undefined;
  return nameTuples(returnType, signature, declaredNames(module, property?.token), ofOwner);
}

function slotOf(machine: Machine, value: Value): Slot {
  return machine.storageOf(value.type).read(value.bytes(), 0);
}

/** A value that is not in memory, or is in an overlay whose writes are not seen, is copied. */
export function addressOf(machine: Machine, value: Value): Address {
  const { location } = value.place;
  if ('address' in location && !isCopied(value)) return location.address;
  const bytes = value.bytes();
  const copy = machine.heap.allocate(bytes.length);
  machine.heap.write(copy, bytes);
  return copy;
}

function receiverSlot(machine: Machine, { method }: Routine, receiver: Value): Slot {
  const self = receiver.actual;
  if (method.owner.isValueType) return BigInt(addressOf(machine, self));
  if (isReferenceType(receiver.type)) return BigInt(receiver.objectAddress);
  return BigInt(machine.objects.box(self.type, slotOf(machine, self)));
}

function argumentSlots(machine: Machine, { parameterTypes }: Method, args: readonly Value[]): Slot[] {
  return args.map((arg, index) => {
    const parameter = parameterTypes[index] ?? arg.type;
    if (parameter.kind === 'byref' && arg.type.kind !== 'byref') return BigInt(addressOf(machine, arg));
    const slot = slotOf(machine, arg);
    return isReferenceType(parameter) ? BigInt(machine.objects.box(arg.type, slot)) : slot;
  });
}

/** `frame` tells which thread the code would run on: whose thread statics it sees, and whose locks it holds. */
export function createInterpreter(
  overlay: Overlay,
  frame: Frame | undefined,
  options: InterpreterOptions = {},
): Invoker {
  return new Interpreter(overlay, frame, options);
}

/** For work that is more than one call of a method. */
export function interpret(
  overlay: Overlay,
  frame: Frame | undefined,
  options: InterpreterOptions,
  invocation: Invocation,
): Value {
  return new Interpreter(overlay, frame, options).carryOut(invocation);
}
