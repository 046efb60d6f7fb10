import { callsNativeCode, dependsOn, invalidCode, needsRuntime, unknownCode } from '../../errors/interpreter';
import type { Frame } from '../../target/frame';
import { type Address, ObjectLayout } from '../../target/memory';
import type { Target } from '../../target/target';
import { findMethod } from '../../target/types/members';
import type { Method, NamedType, Type } from '../../target/types/type';
import type { Types } from '../../target/types/types';
import type { Overlay } from '../overlay';
import { Activation, type Started } from './activation';
import { Budget } from './budget';
import { Delegates } from './delegates';
import { Effects } from './effects';
import { execute, findCatcher, Unwinding } from './execution';
import { Heap } from './heap';
import { link } from './instructions/link';
import { Call } from './intrinsics/call';
import { Locks } from './locks';
import { Objects } from './objects';
import { ReflectedMembers } from './reflected-members';
import { Routine, type Step } from './routine';
import { asAddress, longOf, type Slot } from './slots';
import { StaticFields } from './static-fields';
import { type Storage, storageOf } from './storage';
import { TypeObjects } from './type-objects';

/** What throwing an exception and making a call take, in steps. */
const Cost = { throw: 500, call: 4 } as const;

/** Carries out one invocation, in an overlay of its own. */
export class Machine {
  readonly target: Target;
  readonly types: Types;
  readonly heap = new Heap(this);
  readonly objects = new Objects(this);
  readonly statics = new StaticFields(this);
  readonly typeObjects = new TypeObjects(this);
  readonly members = new ReflectedMembers(this);
  readonly delegates = new Delegates(this);
  readonly locks = new Locks(this);
  readonly literals = new Map<string, Address>();
  /** Nothing unless somebody has asked to follow them. */
  effects: Effects | undefined = undefined;
  /** The innermost call. */
  current: Activation | undefined;
  /** How many calls are in progress that take room on JavaScript's stack. */
  private nesting = 0;

  constructor(
    readonly overlay: Overlay,
    /** A frame of the thread on which the code would run. */
    readonly frame: Frame | undefined,
    readonly budget = new Budget(),
  ) {
    this.target = overlay.target;
    this.types = overlay.target.types;
  }

  get threadId(): number {
    if (!this.frame) throw dependsOn('the thread that runs it');
    return this.frame.threadId;
  }

  followEffects(): Effects {
    return (this.effects ??= new Effects(this));
  }

  /** Another for the same thread, which sees none of this one's writes. */
  afresh(): Machine {
    return new Machine(this.overlay.child(), this.frame);
  }

  storageOf(type: Type): Storage {
    return storageOf(this.target.layouts, type);
  }

  /** Takes over `args`. The `this` of a struct's method is the address of its data. */
  call(routine: Routine, args: Slot[]): Slot | undefined {
    return this.finish(this.start(routine, args));
  }

  /** `args` start with a reference to an object, which may be a box. */
  callVirtual(declared: Routine, args: Slot[]): Slot | undefined {
    return this.finish(this.startVirtual(declared, args));
  }

  /** Runs the routine's IL even if it has an intrinsic. */
  interpret(routine: Routine, args: Slot[]): Slot | undefined {
    return this.finish(this.activate(routine, args));
  }

  /** Like `call`, but leaves the IL for the calling activation to proceed with. */
  start(routine: Routine, args: Slot[]): Started {
    this.budget.spend(Cost.call);
    if (!routine.intrinsic) return this.activate(routine, args);
    const result = routine.intrinsic(new Call(this, routine, args));
    return typeof result === 'boolean' ? Number(result) : (result ?? undefined);
  }

  startVirtual(declared: Routine, args: Slot[]): Started {
    const receiver = this.heap.nonNull(asAddress(args[0] ?? 0));
    const routine = declared.isVirtual ? declared.on(this.types, this.objects.typeOf(receiver)) : declared;
    if (declared.isVirtual && routine.method.owner.isValueType) args[0] = longOf(receiver + ObjectLayout.boxedValue);
    return this.start(routine, args);
  }

  finish(started: Started): Slot | undefined {
    if (!(started instanceof Activation)) return started;
    try {
      this.budget.nest(++this.nesting);
      execute(started, started.code);
      return started.result;
    } finally {
      this.nesting--;
      started.end();
    }
  }

  /** `newobj`. */
  construct(constructor: Routine, args: Slot[]): Slot {
    const { owner } = constructor.method;
    if (owner.primitive === 'string') {
      constructor.maker ??= this.routine(owner, 'Ctor', constructor.method.parameterTypes);
      return this.evaluate(constructor.maker, args);
    }
    if (!owner.isValueType) {
      const object = longOf(this.objects.create(owner));
      this.call(constructor, [object, ...args]);
      return object;
    }
    const storage = this.storageOf(owner);
    const home = this.heap.takeHome(storage.size);
    try {
      storage.write(home.bytes, 0, storage.zero);
      this.call(constructor, [longOf(home.address), ...args]);
      return storage.read(home.bytes, 0);
    } finally {
      this.heap.returnHome(home);
    }
  }

  /** Calls a method that has a result. */
  evaluate(routine: Routine, args: Slot[]): Slot {
    const result = routine.isVirtual ? this.callVirtual(routine, args) : this.call(routine, args);
    if (result === undefined) throw invalidCode();
    return result;
  }

  /** For intrinsics, which `Routine` imports. */
  routineOf(method: Method): Routine {
    return Routine.of(method);
  }

  routine(owner: NamedType, name: string, parameters: number | readonly Type[], methodArgs?: Type[]): Routine {
    const method = findMethod(owner, name, parameters, methodArgs);
    if (!method) throw unknownCode(`${owner.fullName}.${name}`);
    return Routine.of(method);
  }

  /** To be thrown. */
  throwing(exception: Address): Unwinding {
    this.budget.spend(Cost.throw);
    // The exception as its own trace marks it as thrown, with frames that are not known.
    this.objects.setField(exception, '_stackTrace', exception);
    return findCatcher(this.current, exception);
  }

  /** An exception that the runtime itself throws, by its name in `System`. To be thrown. */
  raising(name: string, message?: string): Unwinding {
    const args = message === undefined ? [] : [BigInt(this.objects.string(message))];
    const parameters = args.map(() => this.types.primitive('string'));
    const constructor = this.routine(this.types.core(`System.${name}`), '.ctor', parameters);
    return this.throwing(asAddress(this.construct(constructor, args)));
  }

  /** For calls whose exceptions the runtime would wrap in one of its own. */
  withoutThrowing<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw error instanceof Unwinding ? needsRuntime('an exception in code that it calls itself') : error;
    }
  }

  link(activation: Activation, index: number): Step {
    return link(this.target, activation.routine, activation.code, index);
  }

  private activate(routine: Routine, args: Slot[]): Activation {
    const { code, method } = routine;
    if (!code) throw method.definition.isPInvoke ? callsNativeCode(routine.name) : needsRuntime(routine.name);
    if (routine.initialisesOwner) this.statics.initialise(method.owner);
    if (routine.isSynchronized) this.locks.requireFree(this.lockOf(routine, args));
    const activation = new Activation(this, routine, code, args, this.current);
    this.budget.enter(activation);
    return activation;
  }

  private lockOf({ method }: Routine, [self = 0]: Slot[]): Address {
    return method.definition.isStatic ? this.typeObjects.objectFor(method.owner) : asAddress(self);
  }
}
