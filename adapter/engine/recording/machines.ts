import type { CorHandle } from '../../cordebug/value';
import { isStateField } from '../../target/generated-variables';
import type { Target } from '../../target/target';
import { instanceFields } from '../../target/types/fields';
import { namedPart } from '../../target/types/type';
import type { Value } from '../../values/value';
import type { Call } from './call';

/** The states in which the compiler's machines start, and from which on down an async iterator has yielded. */
export const State = { async: -1, iterator: 0, asyncIterator: -3, yielded: -4 };

export function stateOf(machine: Value): number {
  const type = namedPart(machine.type);
  const field = type && instanceFields(type).find(({ name }) => isStateField(name));
  return Number(field && machine.fieldOf(field).scalar());
}

/** The calls that state machines are running. In a Debug build each machine is an object, which is not kept alive. */
export class MachineCalls {
  private readonly handles = new Map<Call, CorHandle>();

  constructor(private readonly target: Target) {}

  add(call: Call, machine: Value): void {
    if (namedPart(machine.type)?.isValueType) return;
    using object = this.target.process.objectAt(machine.objectAddress);
    this.handles.set(call, object.createHandle('weak'));
  }

  /** The newest, as an iterator's object can be enumerated again. */
  find(method: Call['method'], machine: Value): Call | undefined {
    const { objectAddress } = machine;
    return [...this.handles].findLast(
      ([call, handle]) => call.method === method && handle.referent === objectAddress,
    )?.[0];
  }

  /** Gives the calls that it has forgotten. */
  forget(isMeant: (call: Call) => boolean): Call[] {
    const calls = [...this.handles.keys()].filter(isMeant);
    for (const call of calls) this.delete(call);
    return calls;
  }

  delete(call: Call): void {
    this.handles.get(call)?.[Symbol.dispose]();
    this.handles.delete(call);
  }
}
