import { disposeAll } from '../../cordebug/com';
import { type Address, offsetAddress } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Field } from '../../target/types/type';
import { Sample } from './sample';
import type { WeakObject } from './weak-object';

/** A field of a class or a static, and then those of the structs in it that lead to what is watched. */
export type FieldPath = readonly [Field, ...Field[]];

export interface Change extends Disposable {
  readonly cell: Cell;
  readonly from: Sample;
  readonly to: Sample;
}

/** One variable that is watched, with the value that it is known to have had last. */
export class Cell implements Disposable {
  known: Sample;
  /** How many writes that are under way may be to it. */
  writes = 0;
  isDisposed = false;
  private readonly field: Field;

  constructor(
    private readonly target: Target,
    readonly path: FieldPath,
    /** Nothing for a static. It is not the cell's to release. */
    readonly holder: WeakObject | undefined,
  ) {
    this.field = path.at(-1) ?? path[0];
    this.known = new Sample(target, this.field.type, this.read());
  }

  /** Of the path's first field. Nothing for a static that has no storage yet, or once the object is gone. */
  get outerAddress(): Address | undefined {
    const { holder, target, path } = this;
    if (holder) return holder.address && offsetAddress(holder.address, target.layouts.offsetOf(path[0]));
    const location = target.statics.storage(path[0], undefined);
    return location && 'address' in location ? location.address : undefined;
  }

  get address(): Address | undefined {
    const { outerAddress: start, target, path } = this;
    return start && path.slice(1).reduce((sum, field) => offsetAddress(sum, target.layouts.offsetOf(field)), start);
  }

  /** Whether a write through this pointer may reach it. */
  isAround(pointer: Address): boolean {
    const start = this.outerAddress;
    return start !== undefined && start <= pointer && pointer < start + this.target.layouts.sizeOf(this.path[0].type);
  }

  /** What has happened to it since this was last asked. */
  takeChange(): Change | undefined {
    if (this.isDisposed || (this.holder && !this.holder.address)) return undefined;
    const bytes = this.read();
    const from = this.known;
    if (from.equals(bytes)) return undefined;
    const to = (this.known = new Sample(this.target, this.field.type, bytes)).share();
    return { cell: this, from, to, [Symbol.dispose]: () => disposeAll([from, to]) };
  }

  [Symbol.dispose](): void {
    if (!this.isDisposed) this.known[Symbol.dispose]();
    this.isDisposed = true;
  }

  private read(): Buffer {
    const { layouts, memory } = this.target;
    const size = layouts.sizeOf(this.field.type);
    const { address } = this;
    return address === undefined ? Buffer.alloc(size) : memory.read(address, size);
  }
}
