// Nothing else runs while the program is stopped, so a lock that no other thread has can be taken without writing anything.
import { attempt } from '../../errors/failure';
import { lockHeld, needsRuntime } from '../../errors/interpreter';
import { holderOfMonitor } from '../../target/locks';
import type { Address } from '../../target/memory';
import type { Machine } from './machine';

export class Locks {
  private readonly entered = new Map<Address, number>();

  constructor(private readonly machine: Machine) {}

  /** Of the program's objects. */
  get isHoldingAny(): boolean {
    return [...this.entered].some(([object, count]) => count > 0 && !this.machine.overlay.owns(object));
  }

  requireFree(object: Address): void {
    if (this.stateInProgram(object) === 'taken') throw lockHeld();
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
    return Boolean(this.entered.get(object)) || this.stateInProgram(object) === 'ours';
  }

  private stateInProgram(object: Address): 'free' | 'ours' | 'taken' {
    const { overlay, target, frame } = this.machine;
    if (overlay.owns(object)) return 'free';
    const found = attempt(() => ({ holder: holderOfMonitor(target, object) }));
    if (!found) throw needsRuntime('the holder of a lock');
    const { holder } = found;
    if (!holder) return 'free';
    return holder !== 'ended' && holder.id === frame?.threadId ? 'ours' : 'taken';
  }
}
