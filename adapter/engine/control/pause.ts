import type { Frame } from '../../target/frame';
import type { Target } from '../../target/target';
import type { Thread } from '../../target/thread';
import type { StopReason } from '../messages/events';
import { isOwnCode } from './stop';

/** A `Main` that is in one of these has handed the program over, and tells nothing of what it is doing. */
const runsHost = ({ definition: { owner, name } }: Frame): boolean =>
  /^(Run|WaitForShutdown)$/.test(name) && /^Microsoft\.(AspNetCore|Extensions\.Hosting)\./.test(owner.fullName);

function runsUserCode(thread: Thread): boolean {
  for (const frame of thread.frames()) {
    if (runsHost(frame)) return false;
    // In a Release build, the program's own assembly still counts.
    if (isOwnCode(frame) || (frame.module.image.entryPoint !== undefined && frame.statement)) return true;
  }
  return false;
}

/** The one asked for, else one that runs the user's code, else the main thread. */
export function threadToPause({ threads, host }: Target, threadId: number | undefined): Thread | undefined {
  const asked = threadId === undefined ? undefined : threads.get(threadId);
  return (
    asked ?? [...threads.values()].find(runsUserCode) ?? threads.get(host.mainThreadId) ?? [...threads.values()][0]
  );
}

export function pauseReason({ threads }: Target, paused: Thread): StopReason {
  if ([paused, ...threads.values()].some(runsUserCode)) return { kind: 'pause' };
  return { kind: 'pause', description: 'Paused outside your code', isOutsideUserCode: true };
}
