// What a compiled expression is told, laid out as adapter/roslyn/Resident/Message.cs reads it. The collector may run
// before it is read, so a variable on the heap is given by a handle and an offset, never by its address.
import type { CorHandle } from '../../../cordebug/value';
import { unknownTypeArgument } from '../../../errors/roslyn';
import type { Compiled } from '../../../expressions/roslyn/compiler';
import { type Address, pointerSize } from '../../../target/memory';
import type { Target } from '../../../target/target';
import { typeName } from '../../../target/types/names';
import type { Method } from '../../../target/types/type';
import type { Value } from '../../../values/value';

const Anchor = { none: 0, handle: 1, interior: 2 };

type Entry = [anchor: number, slot: number, offset: number];

const headerWords = 6;
const entryWords = 3;

export function messageSize({ image, variables }: Compiled, { typeArgs, methodArgs }: Method): number {
  return (
    (headerWords + typeArgs.length + methodArgs.length + variables.length * entryWords) * pointerSize + image.length
  );
}

/** It is valid while the program stands still, and through the one func-eval that reads it. */
export class Message implements Disposable {
  private readonly handles: CorHandle[] = [];

  constructor(
    private readonly target: Target,
    private readonly mailbox: Address,
  ) {}

  /** A variable that is not in memory must be a reference. */
  write({ id, image, variables }: Compiled, { owner, typeArgs, methodArgs }: Method): void {
    const { runtimeTypes, live } = this.target;
    const types = [...typeArgs, ...methodArgs].map((type) => {
      const handle = runtimeTypes.idOf(type);
      if (handle === undefined) throw unknownTypeArgument(typeName(type));
      return handle;
    });
    const header = [0, id, runtimeTypes.idOf(owner) ?? 0, types.length, variables.length, image.length];
    const words = BigInt64Array.from([...header, ...types, ...variables.flatMap((each) => this.entryOf(each))], BigInt);
    live.controller.writeMemory(this.mailbox, Buffer.concat([Buffer.from(words.buffer), image]));
  }

  [Symbol.dispose](): void {
    for (const handle of this.handles) handle[Symbol.dispose]();
  }

  private entryOf({ place }: Value): Entry {
    const { location, holder } = place;
    if ('bytes' in location) {
      // A handle is a variable that holds the reference, and the message's first word one that holds null.
      const object = place.readAddress();
      return [Anchor.none, 0, object === 0 ? this.mailbox : this.handleOn(object)];
    }
    if (!holder) return [Anchor.none, 0, location.address];
    const start = holder.place.readAddress();
    const offset = location.address - start;
    return holder.isObject
      ? [Anchor.handle, this.handleOn(start), offset]
      : [Anchor.interior, holder.place.address, offset];
  }

  private handleOn(address: Address): number {
    using object = this.target.process.objectAt(address);
    const handle = object.createHandle();
    this.handles.push(handle);
    if (handle.address === undefined) throw new Error('A handle has no address');
    return handle.address;
  }
}
