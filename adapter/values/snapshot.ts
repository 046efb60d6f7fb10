import { disposeAll } from '../cordebug/com';
import type { CorHandle } from '../cordebug/value';
import { cannotKeep } from '../errors/values';
import { addressBytes, addressIn } from '../target/memory';
import type { Target } from '../target/target';
import { addressSlots } from '../target/types/address-slots';
import { typeName } from '../target/types/names';
import type { Type } from '../target/types/type';
import type { Overlay } from './overlay';
import type { Value } from './value';

/** Where in a value of this type the references to objects are. */
function referenceOffsets(target: Target, type: Type): number[] {
  const slots = addressSlots(target.layouts, type);
  // No handle can follow a pointer into the middle of an object, as a span has.
  if (slots.some(({ kind }) => kind === 'interior')) throw cannotKeep(typeName(type));
  return slots.filter(({ kind }) => kind === 'reference').map(({ offset }) => offset);
}

/**
 * A copy of a value that stays valid while the program runs: handles keep the objects that it refers to, and track
 * their moves.
 */
export class Snapshot implements Disposable {
  private readonly bytes: Buffer;
  private readonly handles = new Map<number, CorHandle>();

  constructor(
    target: Target,
    readonly type: Type,
    bytes: Buffer,
  ) {
    this.bytes = Buffer.from(bytes);
    for (const offset of referenceOffsets(target, type)) {
      const address = addressIn(bytes, offset);
      // Nothing moves in a dump.
      if (address === 0 || !target.host.live) continue;
      using object = target.process.objectAt(address);
      this.handles.set(offset, object.createHandle());
    }
  }

  /** With each reference as it is now. */
  current(): Buffer {
    const bytes = Buffer.from(this.bytes);
    for (const [offset, { referent }] of this.handles)
      if (referent !== undefined) addressBytes(referent).copy(bytes, offset);
    return bytes;
  }

  valueIn(overlay: Overlay): Value {
    return overlay.root(this.type, () => ({ bytes: this.current() }));
  }

  [Symbol.dispose](): void {
    disposeAll(this.handles.values());
  }
}
