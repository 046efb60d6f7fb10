// The compiler moves the statements of an async method into `MoveNext` of a type of its own, and the variables into that
// type's fields. When a call first suspends, the framework puts the machine into a box, which is also the call's task.
import { attempt } from '../../../errors/failure';
import type { MethodDef } from '../../../metadata/definitions';
import type { ExceptionHandler } from '../../../metadata/method-body';
import type { IlOffset } from '../../../metadata/tokens';
import type { CallSite } from '../../../target/call-sites';
import type { Frame } from '../../../target/frame';
import { type StateMachine, stateMachineOfType } from '../../../target/generated-names';
import { isBuilderField } from '../../../target/generated-variables';
import { handlersOf } from '../../../target/instructions';
import type { Module } from '../../../target/module';
import { pointCovering, sequencePoints } from '../../../target/sequence-points';
import type { Target } from '../../../target/target';
import type { Thread } from '../../../target/thread';
import { knownField } from '../../../target/types/private-fields';
import { type Field, type NamedType, namedPart } from '../../../target/types/type';
import { Overlay } from '../../../values/overlay';
import type { Value } from '../../../values/value';
import { receiverOf } from '../../../values/variables';
import type { AsyncCall, AsyncMethod, AsyncModel, AsyncReport, AsyncWatch, AwaitResult, WatchParts } from '../model';
import { MachineCall } from './call';
import { CallIdentity } from './call-identity';
import { MachineWatch } from './watch';

/** Where one of the framework's boxes has its state machine. */
const machineField = (type: NamedType): Field | undefined =>
  type.isCore ? knownField(type, 'StateMachine') : undefined;

/** `Start<TStateMachine>(ref TStateMachine)` of any builder, or what an async iterator's calls `MoveNext`. */
function startsMachine({ name, genericParameters, signature }: MethodDef): boolean {
  const takesMachine = genericParameters.length === 1 && signature.parameters[0]?.kind === 'byref';
  return takesMachine && (name === 'Start' || name === 'MoveNext');
}

function hasCoreBuilder({ method }: Frame): boolean {
  const builder = method.owner.fields.find(({ name }) => isBuilderField(name));
  return builder !== undefined && namedPart(builder.type)?.isCore === true;
}

class MachineMethod implements AsyncMethod {
  readonly body: MethodDef;
  readonly declared: MethodDef;
  readonly isIterator: boolean;

  constructor(
    readonly module: Module,
    machine: StateMachine,
  ) {
    this.body = machine.moveNext;
    this.declared = machine.kickoff;
    this.isIterator = machine.kind === 'asyncIterator';
  }

  get handlers(): readonly ExceptionHandler[] {
    return this.allHandlers.slice(0, -1);
  }

  get awaits(): readonly IlOffset[] {
    return (
      this.module
        .debugInfoOf(this.body)
        .asyncInfo(this.body.token)
        ?.awaits.map(({ yieldOffset }) => yieldOffset) ?? []
    );
  }

  callIn(target: Target, frame: Frame): MachineCall | undefined {
    return (this.module.isOptimized ? this.callOfResumer(target, frame) : undefined) ?? receiverAsCall(target, frame);
  }

  /** The user's code lies inside the compiler's one big `try`; beyond that, the call hands over its result. */
  isFinishedIn({ depth, offset }: Frame): boolean {
    const handler = this.allHandlers.at(-1);
    return depth > 0 && handler !== undefined && offset >= handler.handlerStart;
  }

  /** Its awaiter does that, in a frame of its own. */
  rethrowsIn(): boolean {
    return false;
  }

  /** Its variables are fields, and never leave it. */
  restOfAwait(): undefined {
    return undefined;
  }

  resultOf({ name, offset }: CallSite): AwaitResult | undefined {
    const point = pointCovering(sequencePoints(this.module, this.body), offset);
    return name === 'GetResult' && point?.hidden ? { kind: 'returned' } : undefined;
  }

  includes({ definition }: Frame): boolean {
    return definition.latest === this.declared || startsMachine(definition);
  }

  /** That of an iterator is the method that asks for its next item. */
  entryOf(thread: Thread, frame: Frame): Frame | undefined {
    for (const below of thread.callersOf(frame)) {
      const { definition, module } = below;
      if (
        definition.latest === this.declared ||
        (definition.owner === this.body.owner && definition.token !== this.body.token)
      )
        return below;
      if (module === this.module || !/^(Start|MoveNext)$/.test(definition.name)) break;
    }
    return this.module.isOptimized ? this.inlinedEntryOf(thread, frame) : undefined;
  }

  resumerOf(_: Thread, frame: Frame): Frame {
    return frame;
  }

  watch(parts: WatchParts, call: AsyncCall | undefined, report: AsyncReport): AsyncWatch {
    const callIn = (frame: Frame): MachineCall | undefined => receiverAsCall(parts.target, frame);
    const identity = new CallIdentity(parts.target, call instanceof MachineCall ? call : undefined, callIn);
    return new MachineWatch(parts, this, identity, report);
  }

  private get allHandlers(): readonly ExceptionHandler[] {
    return handlersOf(this.module, this.body);
  }

  /**
   * An optimized caller can have inlined the declared method, and the builder's `Start` too. The framework's builders
   * resume a call only from the core library, so a caller from elsewhere has started it.
   */
  private inlinedEntryOf(thread: Thread, frame: Frame): Frame | undefined {
    let entry = frame;
    for (const below of thread.callersOf(frame)) {
      if (startsMachine(below.definition)) entry = below;
      else return entry !== frame || (!below.method.owner.isCore && hasCoreBuilder(frame)) ? entry : undefined;
    }
    return undefined;
  }

  /** Optimized code loses its `this`. If the call has been resumed, the box that did so is a few frames further down. */
  private callOfResumer(target: Target, frame: Frame): MachineCall | undefined {
    for (const below of target.threads.get(frame.threadId)?.callersOf(frame) ?? []) {
      if (below.module !== target.modules.core) return undefined;
      if (!machineField(below.method.owner)) continue;
      const call = attempt(() => {
        const machine = receiverOf(new Overlay(target), below)?.findField('StateMachine');
        return machine && asCall(target, machine);
      });
      if (call) return call.method === this ? call : undefined;
    }
    return undefined;
  }
}

const methods = new WeakMap<MethodDef, MachineMethod>();

/** `running` is a method of the type that a frame runs, which may be an earlier version of its `MoveNext`. */
function methodOfType(
  { module, definition }: Pick<NamedType, 'module' | 'definition'>,
  running?: MethodDef,
): MachineMethod | undefined {
  const machine = stateMachineOfType(module, definition);
  if (!machine || machine.kind === 'iterator') return undefined;
  const moveNext = running?.latest === machine.moveNext ? running : machine.moveNext;
  if (!methods.has(moveNext)) methods.set(moveNext, new MachineMethod(module, { ...machine, moveNext }));
  return methods.get(moveNext);
}

function asCall(target: Target, value: Value, running?: MethodDef): MachineCall | undefined {
  const machine = value.actual;
  const type = machine.isNull ? undefined : namedPart(machine.type);
  const method = type && methodOfType(type, running);
  return method && new MachineCall(target, method, machine, type);
}

/** For a frame of any method of a state machine. Nothing where optimized code has lost its `this`. */
function receiverAsCall(target: Target, frame: Frame): MachineCall | undefined {
  return attempt(() => {
    const receiver = receiverOf(new Overlay(target), frame);
    // Following it now makes it fail now, if it is going to.
    return receiver?.place.location && asCall(target, receiver, frame.definition);
  });
}

export const stateMachines: AsyncModel = {
  methodOf(module, body) {
    const method = methodOfType({ module, definition: body.owner }, body);
    return method?.body === body ? method : undefined;
  },

  /** A box, or the machine itself where a builder of the user's has made a delegate of its `MoveNext`. */
  resumedBy(target, object) {
    const type = namedPart(object.type);
    // A box is a task too, and must not pass for one that only hands a result on.
    const isBox = type?.isCore && type.findField('StateMachine') !== undefined;
    const call = asCall(target, isBox ? object.field('StateMachine') : object);
    if (call) return { kind: 'call', call };
    return isBox ? { kind: 'task', task: object } : undefined;
  },

  holderOf(target, type) {
    const field = machineField(type);
    // A machine that is a class is found as an object of its own.
    const holds = field ? namedPart(field.type)?.isValueType : methodOfType(type) && !type.isValueType;
    if (!holds) return undefined;
    return (object) => {
      const call = asCall(target, field ? object.fieldOf(field) : object);
      // A box is zeroed when its call ends, and 0 is also the number of the first await.
      return call && (!field || call.hasWaited) && call.awaitOffset !== undefined ? [call] : [];
    };
  },

  suspendedOn: () => [],
  // A state machine gives its box to the task before its frame returns.
  aboutToAwait: () => undefined,
  calleeOfStub: () => undefined,
  isDispatcher: () => false,
  dispatchOf: () => undefined,
};
