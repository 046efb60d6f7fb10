// Nothing else runs while the program is held, so a lock that no other thread has can be taken without writing anything.
import { lockOwner } from '../../cordebug/monitor';
import { lockHeld } from '../../errors/interpreter';
import type { Address } from '../../target/memory';
import { headerOf } from '../../target/object-header';
import type { Machine } from './machine';

export class Locks {
  private readonly entered = new Map<Address, number>();

  constructor(private readonly machine: Machine) {}

  requireFree(object: Address): void {
    const owner = this.ownerInProgram(object);
    if (owner !== undefined && owner !== this.machine.frame?.threadId) throw lockHeld();
  }

  enter(object: Address): void {
    this.requireFree(object);
    this.entered.set(object, (this.entered.get(object) ?? 0) + 1);
  }

  /** False where the interpreted code has not entered it. */
  exit(object: Address): boolean {
    const count = this.entered.get(object);
    if (count) this.entered.set(object, count - 1);
    return Boolean(count);
  }

  isEntered(object: Address): boolean {
    if (this.entered.get(object)) return true;
    const owner = this.ownerInProgram(object);
    return owner !== undefined && owner === this.machine.frame?.threadId;
  }

  private ownerInProgram(object: Address): number | undefined {
    const { overlay, target } = this.machine;
    if (overlay.owns(object) || !headerOf(target, object).mayBeLocked) return undefined;
    using value = target.process.objectAt(object);
    return lockOwner(value);
  }
}
