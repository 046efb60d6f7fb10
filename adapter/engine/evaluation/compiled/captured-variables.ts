// A lambda or a function from the console may outlive its frame, so between evaluations it has a copy of each variable
// that is on the stack. For an evaluation in that frame it is lent the variable itself, as one in the method would have.
import { attempt } from '../../../errors/failure';
import type { Compiled } from '../../../expressions/roslyn/compiler';
import { type Address, addressBytes } from '../../../target/memory';
import type { Type } from '../../../target/types/type';
import type { Scope } from '../../../values/scope';
import { Snapshot } from '../../../values/snapshot';
import type { Value } from '../../../values/value';
import { addressInProgram } from '../../func-eval/argument';
import type { FuncEvalContext } from '../../func-eval/context';
import { FuncEvalInvoker } from '../../func-eval/invoker';

/** Each keeps an object alive, so the oldest are let go. They keep their copies. */
const mostKept = 64;

interface Captured {
  readonly name: string;
  readonly type: Type;
  readonly address: Address;
  /** The `Variable` of adapter/roslyn/Resident that stands for it. */
  readonly proxy: Snapshot;
}

/** Only unoptimized code leaves a variable in one place. */
function stackAddress({ position }: Scope, value: Value): Address | undefined {
  if (!position.frame || position.method.module.isOptimized) return undefined;
  return attempt(() => (value.place.holder ? undefined : addressInProgram(value)));
}

export class CapturedVariables implements Disposable {
  private readonly all: Captured[] = [];

  /** `proxies` is the array that the expression was given for its variables. */
  add({ captured }: Compiled, proxies: Value, scope: Scope): void {
    for (const { name, index } of captured) {
      const value = scope.variable(name)?.value;
      const address = value && stackAddress(scope, value);
      const proxy = proxies.element(index);
      if (!value || address === undefined || proxy.field('owner').isNull) continue;
      this.all.push({ name, type: value.type, address, proxy: new Snapshot(scope.target, proxy.type, proxy.bytes()) });
    }
  }

  lend<T>(context: FuncEvalContext, action: () => T): T {
    const { scope } = context;
    const funcEval = new FuncEvalInvoker(context);
    for (const { proxy } of this.all.splice(0, this.all.length - mostKept)) proxy[Symbol.dispose]();
    const loans = this.all.flatMap(({ name, type, address, proxy }) => {
      const value = scope.variable(name)?.value;
      const isSame = value?.type === type && stackAddress(scope, value) === address;
      return isSame ? [{ value, address, proxy: proxy.valueIn(scope.overlay) }] : [];
    });
    const setLent = (proxy: Value, address: Address): void => {
      const lent = proxy.field('lent');
      funcEval.store(lent, scope.overlay.holding(lent.type, addressBytes(address)));
    };
    try {
      for (const { proxy, address } of loans) setLent(proxy, address);
      return action();
    } finally {
      // These fail only when the program has ended.
      for (const { proxy, value } of loans) {
        attempt(() => funcEval.store(proxy.field('owner').field('Value'), value));
        attempt(() => setLent(proxy, 0 as Address));
      }
    }
  }

  [Symbol.dispose](): void {
    for (const { proxy } of this.all.splice(0)) proxy[Symbol.dispose]();
  }
}
