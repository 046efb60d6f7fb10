import { attempt } from '../../errors/failure';
import { addressIn, offsetAddress, pointerSize } from '../../target/memory';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { knownField } from '../../target/types/private-fields';
import { Overlay } from '../../values/overlay';

/** For many threads at once, while the program stays synchronized. */
export function threadNamer(target: Target): (thread: Thread) => string {
  const { modules, types, layouts, memory, host } = target;
  const offset = attempt(() => {
    const field = modules.hasCore ? knownField(types.core('System.Threading.Thread'), '_name') : undefined;
    return field && layouts.offsetOf(field);
  });
  const givenTo = (thread: Thread): string | undefined => {
    using reference = thread.native.object();
    // A thread that the runtime started for itself may have no managed object.
    const object = reference.referent;
    const name = object && offset && addressIn(memory.read(offsetAddress(object, offset), pointerSize));
    return name ? new Overlay(target).reference(types.primitive('string'), name).text() : undefined;
  };
  return (thread) =>
    (offset && attempt(() => givenTo(thread))) ||
    (thread.id === host.mainThreadId ? 'Main Thread' : `Thread ${thread.id}`);
}

/** The program must be synchronized. */
export const threadName = (target: Target, thread: Thread): string => threadNamer(target)(thread);
