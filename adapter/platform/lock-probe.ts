// Nothing exports the runtime's controller lock, but it is its only static lock with these flags, so it is found by them.
// Where the layout is another, nothing is found and nobody seems to hold it.
import type { ByVersion, RuntimeProfile } from '../runtime/profile';
import type { LockProbe } from './aids';
import { type Address, offsetsOf, type ReadMemory } from './memory';
import type { DataSection } from './runtimes';

/** Initialised, reentrant, taken in either mode of the collector, and taken by the runtime's debugger helper thread. */
export const lockFlags = 0x80000019;
/** Up to .NET 9, one more flag says that the lock is a critical section. */
export const criticalSectionFlags = lockFlags + 0x40000000;

/** What the probe needs of a system. */
export interface LockSystem {
  /** The id of the thread that holds the lock, and the word that makes a mutex recursive, lie so far before its flags. */
  layouts: ByVersion<{ flags: number; holder: number; isRecursive?: number }>;
  /** The runtime's static variables that start as zeros. */
  staticsOf(read: ReadMemory, runtimeBase: Address): DataSection[];
  threadName(pid: number, threadId: number): string | undefined;
  isBusy(pid: number, threadId: number): boolean;
}

export class ControllerLockProbe implements LockProbe {
  private holderAt: Address | undefined;
  private readonly word = Buffer.alloc(4);

  constructor(
    private readonly system: LockSystem,
    private readonly pid: number,
    private readonly read: ReadMemory,
    private readonly runtimeBase: Address,
    private readonly profile: RuntimeProfile,
  ) {}

  get holderAddress(): Address | undefined {
    this.profile.confirms('controllerLock', () => (this.holderAt = this.find()) !== undefined);
    return this.holderAt;
  }

  get holder(): number | undefined {
    const address = this.holderAddress;
    if (address === undefined || this.read(address, this.word) < this.word.length) return undefined;
    return this.word.readUInt32LE() || undefined;
  }

  isHelperThread(threadId: number): boolean {
    return this.system.threadName(this.pid, threadId) === '.NET Debugger';
  }

  isBusy(threadId: number): boolean {
    return this.system.isBusy(this.pid, threadId);
  }

  private find(): Address | undefined {
    const { flags, holder, isRecursive } = this.profile.pick(this.system.layouts);
    const found = this.system.staticsOf(this.read, this.runtimeBase).flatMap(({ start, bytes }) =>
      offsetsOfFlags(flags, bytes)
        .filter((at) => at >= holder && (isRecursive === undefined || bytes.readUInt32LE(at - isRecursive) === 1))
        .map((at) => (start + at - holder) as Address),
    );
    return found.length === 1 ? found[0] : undefined;
  }
}

/** The flags are followed by four bytes of padding, which sets them apart from the lower half of a pointer. */
function offsetsOfFlags(flags: number, bytes: Buffer): number[] {
  const pattern = Buffer.alloc(8);
  pattern.writeUInt32LE(flags);
  return offsetsOf(pattern, bytes);
}
