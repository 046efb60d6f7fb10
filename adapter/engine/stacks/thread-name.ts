import { attempt } from '../../errors/failure';
import { locate } from '../../target/roots';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import { Overlay } from '../../values/overlay';

/** The program must be synchronized. A thread that the runtime started for itself may have no managed object. */
export function threadName(target: Target, thread: Thread): string {
  const given = attempt(() => {
    if (!target.modules.hasCore) return undefined;
    const object = new Overlay(target).root(target.types.primitive('object'), () => locate(thread.native.object()));
    const name = object.findField('_name');
    return name && !name.isNull ? name.text() : undefined;
  });
  return given || (thread.id === target.host.mainThreadId ? 'Main Thread' : `Thread ${thread.id}`);
}
