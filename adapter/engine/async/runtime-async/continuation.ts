// A suspended runtime-async call is a `Continuation`: an object with no metadata, laid out by the JIT for one compiled
// body. Only the runtime can tell whose it is, where that call waits, and where its variables are.
import { withSuspendedFrame } from '../../../cordebug/async-stack';
import type { CorCode } from '../../../cordebug/code';
import type { CorFrame } from '../../../cordebug/frame';
import type { TypeId } from '../../../cordebug/type';
import { unknownLayout } from '../../../errors/display';
import { attempt } from '../../../errors/failure';
import { frameGone } from '../../../errors/values';
import type { MethodDef } from '../../../metadata/definitions';
import type { IlOffset } from '../../../metadata/tokens';
import { identify } from '../../../target/frame';
import { exactTypeOf, genericArgumentsOf, isGeneric, rootIn, type Slot } from '../../../target/frame-slots';
import { type Address, addressIn, type Location, pointerSize } from '../../../target/memory';
import type { Module } from '../../../target/module';
import { locate } from '../../../target/roots';
import type { Target } from '../../../target/target';
import { typeName } from '../../../target/types/names';
import { knownField } from '../../../target/types/private-fields';
import type { Method, Type } from '../../../target/types/type';
import { Overlay } from '../../../values/overlay';
import { Snapshot } from '../../../values/snapshot';
import { staticValue } from '../../../values/static-value';
import type { Value } from '../../../values/value';

const continuationType = 'System.Runtime.CompilerServices.Continuation';

/** One await in one compiled body. */
export interface SuspensionPoint {
  module: Module;
  definition: MethodDef;
  offset: IlOffset;
}

/** By the address in code. They are kept for one stop, as code can be unloaded. */
const knownPoints = new WeakMap<Target, { epoch: number; points: Map<Address, SuspensionPoint | undefined> }>();

/** It is valid until the program runs. */
export class Continuation {
  private readonly object: Value;

  constructor(
    private readonly target: Target,
    readonly address: Address,
  ) {
    this.object = new Overlay(target).reference(target.types.core(continuationType), address);
  }

  /** Nothing for a null reference. */
  static at(target: Target, reference: Value): Continuation | undefined {
    return reference.isNull ? undefined : new Continuation(target, reference.objectAddress);
  }

  /** That of the call which awaits this one directly. */
  get next(): Continuation | undefined {
    return Continuation.at(this.target, this.object.field('Next'));
  }

  /** The first of a chain can be the framework's own, which waits for a task. */
  get awaitedTask(): Value | undefined {
    const task = this.object.findField('Task');
    return task?.isNull === false ? task : undefined;
  }

  /** Whether its await is in a `try`. If not, an exception passes it by, and the call never runs again. */
  get takesExceptions(): boolean {
    // Some bits of its flags number the field that it has for the exception, and their enum says which.
    const flags = this.object.field('Flags');
    const constant = (name: string): number => {
      const field = flags.type.kind === 'named' ? knownField(flags.type, name) : undefined;
      if (!field) throw unknownLayout(continuationType);
      return staticValue(new Overlay(this.target), field, undefined).number();
    };
    return (flags.number() >>> constant('ExceptionIndexFirstBit')) % 2 ** constant('ExceptionIndexNumBits') !== 0;
  }

  /** An address in the code that made it. 0 for the framework's own. */
  get codeAddress(): Address {
    const info = this.object.field('ResumeInfo');
    return info.isNull ? (0 as Address) : info.dereference().field('DiagnosticIP').place.readAddress();
  }

  /** Nothing for one that the runtime's own stubs have made. */
  get point(): SuspensionPoint | undefined {
    const { target, codeAddress } = this;
    if (codeAddress === 0) return undefined;
    let known = knownPoints.get(target);
    if (known?.epoch !== target.memory.epoch)
      knownPoints.set(target, (known = { epoch: target.memory.epoch, points: new Map() }));
    if (!known.points.has(codeAddress)) known.points.set(codeAddress, this.readPoint(codeAddress));
    return known.points.get(codeAddress);
  }

  /** With its generic arguments, where it has kept them. */
  method({ module, definition }: SuspensionPoint): Method {
    const { types, runtimeTypes } = this.target;
    if (!isGeneric(definition)) return types.method(module, definition, []);
    const args = attempt(() => this.withFrame((frame) => genericArgumentsOf(frame, runtimeTypes)));
    // Precompiled code that instantiations share gives the placeholder that it was compiled for.
    const isShared = args?.some((arg) => typeName(arg).includes('System.__Canon'));
    return types.method(module, definition, isShared ? undefined : args);
  }

  /** The compiled body in which the call will go on. */
  code(): CorCode {
    return this.withFrame((frame) => frame.code());
  }

  locate(slot: Slot): Location {
    return this.withFrame((frame) => locate(rootIn(frame, slot)));
  }

  exactType(slot: Slot): Type {
    return this.withFrame((frame) => {
      using root = rootIn(frame, slot);
      return exactTypeOf(root, this.target.runtimeTypes);
    });
  }

  /** Each of its words as if it were a reference. One that is none leads to no object. */
  words(): Value[] {
    const { process, memory, types } = this.target;
    const size = process.objectSize(addressIn(memory.read(this.address, pointerSize)) as number as TypeId);
    const fields = this.object.place.referent().offset(pointerSize);
    return Array.from({ length: size / pointerSize - 2 }, (_, index) =>
      this.object.at(types.primitive('object'), fields.offset(index * pointerSize)),
    );
  }

  /** Follows it when the collector moves it. */
  keep(): KeptContinuation {
    const { target } = this;
    const snapshot = new Snapshot(target, this.object.type, this.object.bytes());
    return {
      get current() {
        return new Continuation(target, snapshot.valueIn(new Overlay(target)).objectAddress);
      },
      [Symbol.dispose]: () => snapshot[Symbol.dispose](),
    };
  }

  /** The runtime's walk passes over its stubs without saying so, and may give the frame of a later continuation. */
  private readPoint(codeAddress: Address): SuspensionPoint | undefined {
    return withSuspendedFrame(this.target.process, this.address, (frame) => {
      using code = frame.code();
      const method = code.contains(codeAddress) ? identify(this.target.modules, frame) : undefined;
      if (method?.kind !== 'managed') return undefined;
      return { module: method.module, definition: method.definition, offset: frame.position.offset as IlOffset };
    });
  }

  private withFrame<T>(use: (frame: CorFrame) => T): T {
    const result = withSuspendedFrame(this.target.process, this.address, use);
    if (result === undefined) throw frameGone();
    return result;
  }
}

export interface KeptContinuation extends Disposable {
  readonly current: Continuation;
}
