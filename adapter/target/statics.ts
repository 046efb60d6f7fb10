import { CorValue } from '../cordebug/value';
import { attempt } from '../errors/failure';
import { HResult, isRefusal } from '../errors/runtime';
import { staticMaybeNotInitialised, staticNotInitialised } from '../errors/values';
import type { Token } from '../metadata/tokens';
import type { Frame } from './frame';
import { type Location, type Memory, ObjectLayout, offsetAddress } from './memory';
import type { Module } from './module';
import type { Layouts } from './types/layouts';
import type { RuntimeTypes } from './types/runtime-types';
import type { Field, NamedType, Type } from './types/type';

/** Whether the runtime has loaded every assembly that the type is made from. */
function isAtHand(type: Type): boolean {
  if (type.kind === 'named') return type.module.isLoaded && type.args.every(isAtHand);
  return type.kind === 'opaque' || isAtHand(type.kind === 'array' ? type.element : type.target);
}

/** Whether the runtime has code for the method. Until it has, the method has not been called. */
export function isPrepared(module: Module, method: Token): boolean {
  using code = module.native.function(method);
  using prepared = attempt(() => code.nativeCode());
  return prepared !== undefined;
}

/** Finds static fields, and tells a 0 that the program stored from one that only waits for the static constructor. */
export class Statics {
  private readonly initialised = new WeakSet<NamedType>();

  constructor(
    private readonly memory: Memory,
    private readonly runtimeTypes: RuntimeTypes,
    private readonly layouts: Layouts,
  ) {}

  /** The frame tells which thread's copy of a thread static is meant. */
  locate(field: Field, frame: Frame | undefined): Location {
    const location = this.storage(field, frame);
    if (!location) throw staticNotInitialised();
    const state = this.initialisation(field.owner, frame);
    if (state !== 'done') throw state === 'pending' ? staticNotInitialised() : staticMaybeNotInitialised();
    return location;
  }

  /** The runtime's object for the field, as writing a reference to it needs. */
  root(field: Field, frame: Frame | undefined): CorValue {
    using owner = this.runtimeTypes.toNative(field.owner);
    return new CorValue(owner.staticField(field.definition.token, frame?.native()));
  }

  /** Nothing while the runtime has not set any aside. */
  storage(field: Field, frame: Frame | undefined): Location | undefined {
    if (!isAtHand(field.owner)) return undefined;
    try {
      using root = this.root(field, frame);
      // A struct is kept in a box of its own.
      const box = field.type.kind === 'named' && field.type.isValueType ? root.referent : undefined;
      if (box !== undefined) return box === 0 ? undefined : { address: offsetAddress(box, ObjectLayout.boxedValue) };
      const { address } = root;
      return address === undefined ? { bytes: root.bytes() } : { address };
    } catch (error) {
      if (isRefusal(error, HResult.staticNotAvailable, HResult.classNotLoaded)) return undefined;
      throw error;
    }
  }

  // ICorDebug does not say whether a static constructor has run. It has if a static is set, and it has not if it was
  // never prepared to. Generic code is shared, so there its being prepared proves nothing.
  initialisation(type: NamedType, frame: Frame | undefined): 'done' | 'pending' | 'unknown' {
    if (this.initialised.has(type)) return 'done';
    if (!isAtHand(type)) return 'pending';
    const constructor = type.definition.methods.find((method) => method.name === '.cctor');
    if (constructor && !type.fields.some((field) => this.isSet(field, frame))) {
      if (!isPrepared(type.module, constructor.token)) return 'pending';
      if (type.args.length > 0) return this.runtimeTypes.idOf(type) === undefined ? 'pending' : 'unknown';
    }
    this.initialised.add(type);
    return 'done';
  }

  private isSet(field: Field, frame: Frame | undefined): boolean {
    const { isStatic, isLiteral, rva } = field.definition;
    if (!isStatic || isLiteral || rva !== undefined) return false;
    const bytes = attempt(() => {
      const location = this.storage(field, frame);
      if (!location || 'bytes' in location) return location?.bytes;
      return this.memory.read(location.address, this.layouts.sizeOf(field.type));
    });
    return bytes?.some((byte) => byte !== 0) ?? false;
  }
}
