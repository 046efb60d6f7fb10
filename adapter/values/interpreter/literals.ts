// The runtime has one object for all literals with the same text, and ICorDebug cannot find it. The interpreter's own
// literal serves for everything but the question whether one of the program's strings is that very object.
import { dependsOn } from '../../errors/interpreter';
import type { Address } from '../../target/memory';
import { stringBytes } from '../overlay';
import type { Machine } from './machine';

export function literal({ overlay, types, statics, heap }: Machine, text: string): Address {
  const { blocks } = overlay;
  return blocks.once(`literal ${text}`, () => {
    const string = types.primitive('string');
    const empty = text === '' ? string.findField('Empty') : undefined;
    return empty ? heap.loadAddress(statics.addressOf(empty)) : blocks.addShared(stringBytes(text), string);
  });
}

/** For two references that differ: declines if they might not in the program. */
export function requireDistinct(machine: Machine, left: Address, right: Address): void {
  const { overlay, objects } = machine;
  const [own, other] = overlay.owns(left) ? [left, right] : [right, left];
  if (other <= 0 || overlay.owns(other)) return;
  const block = overlay.blocks.find(own);
  if (block?.writer || block?.type?.kind !== 'named' || block.type.primitive !== 'string') return;
  if (objects.typeOf(other) === block.type && objects.text(other) === objects.text(own)) {
    throw dependsOn('whether a string is interned');
  }
}
