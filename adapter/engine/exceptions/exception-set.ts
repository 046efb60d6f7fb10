import { disposeAll } from '../../cordebug/com';
import type { CorHandle } from '../../cordebug/value';
import type { Target } from '../../target/target';
import type { Exception } from '../../values/exception';

const capacity = 256;

/** Knows the latest exceptions added to it when they are thrown again. It keeps none of them alive. */
export class ExceptionSet implements Disposable {
  private readonly handles: CorHandle[] = [];

  constructor(private readonly target: Target) {}

  get isEmpty(): boolean {
    return this.handles.length === 0;
  }

  has(exception: Exception): boolean {
    return this.indexOf(exception) >= 0;
  }

  add(exception: Exception): void {
    if (this.has(exception)) return;
    using object = this.target.process.objectAt(exception.value.objectAddress);
    if (this.handles.push(object.createHandle('weak')) > capacity) this.handles.shift()?.[Symbol.dispose]();
  }

  delete(exception: Exception): void {
    const index = this.indexOf(exception);
    if (index >= 0) disposeAll(this.handles.splice(index, 1));
  }

  /** Empties it. */
  [Symbol.dispose](): void {
    disposeAll(this.handles.splice(0));
  }

  private indexOf({ value }: Exception): number {
    return this.handles.findLastIndex(({ referent }) => referent === value.objectAddress);
  }
}
