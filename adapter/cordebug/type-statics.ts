// What ICorDebug does not tell of statics: whether a static constructor has run or failed, and where a thread has its
// copy of a generic type's thread static. For the latter, ICorDebug gives the copy of the canonical instantiation.
import { noDataAccess, pointerStaticUnknown, threadStaticUnknown } from '../errors/values';
import type { RuntimeProfile } from '../runtime/profile';
import type { Address } from '../platform/memory';
import { collectibleThreadBases } from './thread-local-data';
import { ModuleStatics } from './module-statics';
import type { CorProcess } from './process';
import { type ReadWord, type RuntimeThread, type Sos, sosOf, wordSize } from './sos';
import { ElementType, type TypeId } from './type';

const Flag = { initialised: 1, failed: 2 };

interface ThreadStatic {
  /** For a struct, that of the reference to its box. */
  address: Address;
  isBoxed: boolean;
}

export class TypeStatics {
  private readonly sos: Sos;
  private readonly read: ReadWord;
  private readonly profile: RuntimeProfile;
  private knownByModule: ModuleStatics | undefined;

  constructor(process: CorProcess, read: (address: Address, size: number) => Buffer) {
    this.sos = sosOf(process);
    this.read = (address, size) =>
      size
        ? read(address as Address, size).readUIntLE(0, size)
        : Number(read(address as Address, wordSize).readBigUInt64LE());
    this.profile = process.profile;
  }

  constructorState(type: TypeId): 'finished' | 'failed' | 'unfinished' {
    const flags = this.source.initializationFlags(type);
    return flags & Flag.failed ? 'failed' : flags & Flag.initialised ? 'finished' : 'unfinished';
  }

  isCollectible(type: TypeId): boolean {
    return this.sos.isCollectible(type);
  }

  /** Whether ICorDebug can be asked for the thread statics of a type that is not generic. */
  isSafeForRuntime(type: TypeId): boolean {
    return !this.profile.has('staticsByType') || !this.sos.isCollectible(type);
  }

  /**
   * ICorDebug looks for a pointer static among the GC statics, and gives another field. Nothing until it is allocated.
   */
  pointerStatic(type: TypeId, token: number, isThreadStatic: boolean): Address | undefined {
    if (isThreadStatic || this.sos.isCollectible(type)) throw pointerStaticUnknown();
    const base = this.source.plainBase(type);
    return base ? ((base + this.sos.field(type, token).offset) as Address) : undefined;
  }

  /** Finds a thread's copy, which it has only once it has used the type's thread statics. */
  threadStatic(type: TypeId, token: number): (thread: RuntimeThread) => ThreadStatic | undefined {
    const { kind, offset } = this.sos.field(type, token);
    const isBoxed = kind === ElementType.valueType;
    const isCollectible = this.sos.isCollectible(type);
    if (isCollectible && !this.profile.assumes('collectibleThreadStatics'))
      throw threadStaticUnknown(this.profile.version);
    return ({ address }) => {
      const bases = isCollectible
        ? collectibleThreadBases(type, address, this.read)
        : this.source.threadStaticBases(type, address);
      const base = isBoxed || kind === ElementType.class ? bases?.references : bases?.plain;
      return base ? { address: (base + offset) as Address, isBoxed } : undefined;
    };
  }

  private get source(): Sos | ModuleStatics {
    if (this.profile.has('staticsByType')) return this.sos;
    if (!this.profile.assumes('moduleStatics')) throw noDataAccess();
    return (this.knownByModule ??= new ModuleStatics(this.sos, this.read));
  }
}
