import type { CorHandle } from '../../cordebug/value';
import { attempt } from '../../errors/failure';
import { type Address, addressIn, pointerSize } from '../../target/memory';
import type { Target } from '../../target/target';

/** Follows an object as the collector moves it, and does not keep it alive. */
export class WeakObject implements Disposable {
  private readonly handle: CorHandle;
  /** Where the runtime keeps the handle's reference, which is far quicker to read than to ask for. */
  private readonly slot: Address | undefined;

  constructor(
    private readonly target: Target,
    address: Address,
  ) {
    using object = target.process.objectAt(address);
    this.handle = object.createHandle('weak');
    const slot = attempt(() => this.handle.address);
    this.slot = slot && attempt(() => addressIn(target.memory.read(slot, pointerSize))) === address ? slot : undefined;
  }

  /** Nothing once it has been collected. */
  get address(): Address | undefined {
    const { slot, target, handle } = this;
    return (slot ? addressIn(target.memory.read(slot, pointerSize)) : attempt(() => handle.referent)) || undefined;
  }

  /** Unlike `address`, this can be asked while the program runs. */
  get seemsCollected(): boolean {
    const word = Buffer.alloc(pointerSize);
    return !!this.slot && this.target.host.readMemory(this.slot, word) === pointerSize && addressIn(word) === 0;
  }

  [Symbol.dispose](): void {
    this.handle[Symbol.dispose]();
  }
}
