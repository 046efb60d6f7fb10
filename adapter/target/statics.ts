import type { CorProcess } from '../cordebug/process';
import type { TypeId } from '../cordebug/type';
import { TypeStatics } from '../cordebug/type-statics';
import { CorValue } from '../cordebug/value';
import { attempt } from '../errors/failure';
import { addedToGeneric } from '../errors/hot-reload';
import { HResult, isRefusal } from '../errors/runtime';
import { staticConstructorFailed, staticNotInitialised } from '../errors/values';
import type { MethodDef } from '../metadata/definitions';
import type { Token } from '../metadata/tokens';
import type { Frame } from './frame';
import {
  type Address,
  addressIn,
  type Location,
  type Memory,
  ObjectLayout,
  offsetAddress,
  pointerSize,
} from './memory';
import type { Module } from './module';
import { runtimeThreads } from './runtime-threads';
import type { Thread } from './thread';
import type { Layouts } from './types/layouts';
import { typeName } from './types/names';
import type { RuntimeTypes } from './types/runtime-types';
import { type Field, isComplete, type NamedType, type Type } from './types/type';
import type { Types } from './types/types';

/** Whether the runtime has loaded every assembly that the type is made from. */
function isAtHand(type: Type): boolean {
  if (type.kind === 'named') return type.module.isLoaded && type.args.every(isAtHand);
  return type.kind === 'opaque' || isAtHand(type.kind === 'array' ? type.element : type.target);
}

/** Whether the method has native code. Until it has, it has not been called. */
export function isPrepared(module: Module, method: Token): boolean {
  using code = module.native.function(method);
  using prepared = attempt(() => code.nativeCode());
  return prepared !== undefined;
}

const isPointer = (type: Type): boolean =>
  type.kind === 'pointer' || (type.kind === 'opaque' && type.shape === 'functionPointer');

/** A static struct is kept in a box of its own. */
const inBox = (box: Address): Location | undefined =>
  box === 0 ? undefined : { address: offsetAddress(box, ObjectLayout.boxedValue) };

export const isThreadStatic = ({ owner, definition }: Field): boolean =>
  owner.module.metadata.attribute(definition.token, 'System.ThreadStaticAttribute') !== undefined;

/**
 * `running` means on another thread. For the thread that runs the static constructor it is `done`, as that sees the
 * statics as they stand.
 */
type Initialisation = 'pending' | 'running' | 'done' | 'failed';

/** What statics need of the program. */
interface StaticsWorld {
  readonly process: CorProcess;
  readonly memory: Memory;
  readonly types: Types;
  readonly runtimeTypes: RuntimeTypes;
  readonly layouts: Layouts;
  readonly threads: ReadonlyMap<number, Thread>;
}

/** Finds static fields, and tells whether their type's static constructor has run, so that their values mean anything. */
export class Statics {
  private readonly initialised = new WeakSet<NamedType>();
  private knownRuntime: TypeStatics | undefined;

  constructor(private readonly world: StaticsWorld) {}

  /** The frame tells which thread's copy of a thread static is meant. */
  locate(field: Field, frame: Frame | undefined): Location {
    const state = this.initialisation(field.owner, frame);
    if (state === 'failed') throw staticConstructorFailed(typeName(field.owner));
    const location = state === 'pending' ? undefined : this.storage(field, frame);
    if (!location) throw staticNotInitialised();
    return location;
  }

  /** For a number or a reference. Nothing where threads have their own, or the collector may move it. */
  fixedAddress(field: Field, frame: Frame | undefined): Address | undefined {
    const id = this.world.runtimeTypes.idOf(field.owner);
    if (id === undefined || isThreadStatic(field) || this.runtime.isCollectible(id)) return undefined;
    // One that an edit has added is in an object of its own.
    if (field.owner.module.edits) return undefined;
    const location = this.locate(field, frame);
    return 'address' in location ? location.address : undefined;
  }

  /** Nothing until the runtime has allocated the field. */
  storage(field: Field, frame: Frame | undefined): Location | undefined {
    if (!isAtHand(field.owner)) return undefined;
    if (frame && isThreadStatic(field)) {
      const id = this.world.runtimeTypes.idOf(field.owner);
      if (id === undefined) return undefined;
      const isOwnPointer = isPointer(field.type) && this.world.process.profile.has('staticsByType');
      if (field.owner.args.length > 0 || isOwnPointer || !this.runtime.isSafeForRuntime(id))
        return this.threadStatic(id, field, frame);
    }
    if (isPointer(field.type)) {
      const id = this.world.runtimeTypes.idOf(field.owner);
      const address = id && this.runtime.pointerStatic(id, field.definition.token, isThreadStatic(field));
      return address === undefined ? undefined : { address };
    }
    try {
      using owner = this.world.runtimeTypes.toNative(field.owner);
      using root = new CorValue(owner.staticField(field.definition.token, frame?.native()));
      const box = field.type.kind === 'named' && field.type.isValueType ? root.referent : undefined;
      if (box !== undefined) return inBox(box);
      const { address } = root;
      return address === undefined ? { bytes: root.bytes() } : { address };
    } catch (error) {
      if (isRefusal(error, HResult.addedFieldUnused) && field.owner.args.length > 0) throw addedToGeneric(field.name);
      // The runtime makes room for a static that an edit has added only when the program first uses it.
      if (isRefusal(error, HResult.addedFieldUnused))
        return { bytes: Buffer.alloc(this.world.layouts.sizeOf(field.type)) };
      if (isRefusal(error, HResult.staticNotAvailable, HResult.classNotLoaded)) return undefined;
      throw error;
    }
  }

  initialisation(type: NamedType, frame: Frame | undefined): Initialisation {
    if (this.initialised.has(type)) return 'done';
    if (!isAtHand(type)) return 'pending';
    const constructor = type.definition.methods.find((method) => method.name === '.cctor');
    if (constructor) {
      const id = this.world.runtimeTypes.idOf(type);
      if (id === undefined) return 'pending';
      const state = attempt(() => this.runtime.constructorState(id));
      if (state !== 'finished') return state === 'failed' ? state : this.progressOf(type, constructor, frame);
    }
    this.initialised.add(type);
    return 'done';
  }

  private get runtime(): TypeStatics {
    const { process, memory } = this.world;
    return (this.knownRuntime ??= new TypeStatics(process, (address, size) => memory.read(address, size)));
  }

  /**
   * The runtime has no flag for a static constructor that has started, so that is inferred. One that has set no field
   * yet counts as pending.
   */
  private progressOf(type: NamedType, constructor: MethodDef, frame: Frame | undefined): Initialisation {
    if (!isPrepared(type.module, constructor.token)) return 'pending';
    const runsIt = (thread: Thread | undefined): boolean =>
      [...(thread?.frames() ?? [])].some(
        (each) => each.definition === constructor && (each.method.owner === type || !isComplete(each.method.owner)),
      );
    const { threads } = this.world;
    if (frame && runsIt(threads.get(frame.threadId))) return 'done';
    if (!type.fields.some((field) => this.isSet(field, frame))) return 'pending';
    return [...threads.values()].some(runsIt) ? 'running' : 'done';
  }

  private threadStatic(id: TypeId, { definition }: Field, { threadId }: Frame): Location | undefined {
    const thread = runtimeThreads(this.world).find((each) => each.id === threadId);
    const found = thread && this.runtime.threadStatic(id, definition.token)(thread);
    if (!found) return undefined;
    const { address, isBoxed } = found;
    return isBoxed ? inBox(addressIn(this.world.memory.read(address, pointerSize))) : { address };
  }

  private isSet(field: Field, frame: Frame | undefined): boolean {
    const { isStatic, isLiteral, rva } = field.definition;
    if (!isStatic || isLiteral || rva !== undefined) return false;
    const bytes = attempt(() => {
      const location = this.storage(field, frame);
      if (!location || 'bytes' in location) return location?.bytes;
      return this.world.memory.read(location.address, this.world.layouts.sizeOf(field.type));
    });
    return bytes?.some((byte) => byte !== 0) ?? false;
  }
}
