import { disposeAll } from '../../cordebug/com';
import type { MethodDef } from '../../metadata/definitions';
import type { Frame } from '../../target/frame';
import type { UserCode } from '../modules/user-code';

const mostPasses = 20;

/**
 * The properties and operators that one step has entered, only to pass them. That costs milliseconds, and a serializer
 * may read one a million times. So in the end it loses its Just My Code status, and no longer hides the methods that it
 * calls.
 */
export class PassedProperties implements Disposable {
  private readonly passes = new Map<MethodDef, number>();
  private readonly excluded: Disposable[] = [];

  constructor(private readonly userCode: UserCode) {}

  add({ module, definition }: Frame): void {
    const passes = (this.passes.get(definition) ?? 0) + 1;
    this.passes.set(definition, passes);
    if (passes === mostPasses) this.excluded.push(this.userCode.setAside(module, definition));
  }

  [Symbol.dispose](): void {
    disposeAll(this.excluded.splice(0));
  }
}
