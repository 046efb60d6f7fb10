// The runtime has one object for all literals with the same text, and ICorDebug cannot find it. The interpreter's own
// literal serves for everything but the question whether one of the program's strings is that very object.
import { isOnNonGcHeap } from '../../cordebug/non-gc-heap';
import { dependsOn } from '../../errors/interpreter';
import type { Address } from '../../target/memory';
import { stringBytes } from '../overlay';
import type { Machine } from './machine';

export function literal(machine: Machine, text: string): Address {
  let address = machine.literals.get(text);
  if (address === undefined) machine.literals.set(text, (address = sharedLiteral(machine, text)));
  return address;
}

function sharedLiteral({ overlay, types, statics, heap }: Machine, text: string): Address {
  const { blocks } = overlay;
  return blocks.once(`literal ${text}`, () => {
    const string = types.primitive('string');
    const empty = text === '' ? string.findField('Empty') : undefined;
    return empty ? heap.loadAddress(statics.addressOf(empty)) : blocks.addShared(stringBytes(text), string);
  });
}

/** For two references with different addresses: whether they would be one object in the program. */
export function areOneLiteral(machine: Machine, left: Address, right: Address): boolean {
  const { overlay, objects, target } = machine;
  const [own, other] = overlay.owns(left) ? [left, right] : [right, left];
  if (other <= 0 || overlay.owns(other)) return false;
  const block = overlay.blocks.find(own);
  if (block?.writer || block?.type?.kind !== 'named' || block.type.primitive !== 'string') return false;
  if (objects.typeOf(other) !== block.type || objects.text(other) !== objects.text(own)) return false;
  // Only literals are on the non-GC heap. Any other string stands for its literal if the program interned it first.
  if (isOnNonGcHeap(target.process, other)) return true;
  throw dependsOn('whether a string is interned');
}
